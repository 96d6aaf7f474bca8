// Ways to read proved values that may not be in memory.
#pragma once

#include <span>

#include "kernels/support/ranges.h"

namespace grundy {

// One thread at a time may use a source.
class ValueSource {
 public:
  virtual ~ValueSource() = default;

  // Fills `values` with G(first), G(first + 1), ...
  virtual void read(Heap first, std::span<Value> values) = 0;
};

// A source that holds only some ranges: a run's stored values.
class Archive : public ValueSource {
 public:
  // A read must lie within one of them.
  virtual Ranges stored() const = 0;
};

}  // namespace grundy
