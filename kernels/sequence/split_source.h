// Gives both parts of the splits of one heap, a few pieces at a time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/support/ranges.h"

namespace grundy {

struct ValuesOfHeaps {
  Heap first = 0;
  std::span<const std::uint16_t> values;

  Range heaps() const { return {first, first + std::ssize(values)}; }
  const std::uint16_t* at(Heap heap) const { return &values[heap - first]; }
};

struct SplitPiece {
  ValuesOfHeaps small;  // some of the smaller parts
  ValuesOfHeaps large;  // all the larger parts that go with them
};

class SplitSource {
 public:
  virtual ~SplitSource() = default;

  // Some of these parts, among the shallowest. They last until the next call. Throws Interrupted.
  virtual std::vector<SplitPiece> read(const Ranges& parts) = 0;
};

}  // namespace grundy
