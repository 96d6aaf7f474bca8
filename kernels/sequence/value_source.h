// Ways to read proved values that may not be in memory.
#pragma once

#include <span>
#include <vector>

#include "grundy/types.h"

namespace grundy {

// The heaps first, first + 1, ..., end - 1.
struct Range {
  Heap first = 0;
  Heap end = 0;

  Heap size() const { return end - first; }
  bool contains(Heap heap) const { return first <= heap && heap < end; }
  friend bool operator==(const Range&, const Range&) = default;
};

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
  // Ascending, and no two touch. A read must lie within one of them.
  virtual std::vector<Range> stored() const = 0;
};

}  // namespace grundy
