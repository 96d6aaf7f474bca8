// Gives both parts of the splits of one heap, a few pieces at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/support/ranges.h"

namespace grundy {

struct SplitPiece {
  Range parts;                 // the smaller ones
  const std::uint16_t* small;  // at the value of parts.first
  const std::uint16_t* large;  // at that of the heap less parts.first. It reaches down to the last larger part.
};

class SplitSource {
 public:
  virtual ~SplitSource() = default;

  // Some of these parts, among the shallowest. They last until the next call. Throws Interrupted.
  virtual std::vector<SplitPiece> read(const Ranges& parts) = 0;
};

}  // namespace grundy
