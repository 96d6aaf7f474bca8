// The heaps' indices, in the forms that the loops over terms want.
//
// A block is *narrow* if the low byte tells all its indices apart. Its loops then read half as much. For that every
// index must be below 128; or else below 256, with no source that is rare, since its low byte could pass for an index.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "kernels/mex/space/dense_index.h"
#include "kernels/mex/space/history_view.h"

namespace grundy {

inline constexpr Heap kSlotHeaps = 64;  // in a block

struct IndexBytes {
  // For a heap that is rare, or not yet known.
  static constexpr std::uint8_t kNoByte = 255;
  static constexpr ShortValue kNoIndex = 1 << 14;

  static constexpr Value kRowIndices = 16;
  static constexpr Value kIndicesInRows = 128 * kRowIndices;  // so many have a row that no xor turns into kNoByte

  std::uint8_t* low;
  std::uint8_t* row;
  ShortValue* whole;

  IndexBytes operator+(Heap heaps) const { return {low + heaps, row + heaps, whole + heaps}; }

  // Gives so many heaps no index.
  void blank(Heap count) const {
    std::fill_n(low, count, kNoByte);
    std::fill_n(row, count, kNoByte);
    std::fill_n(whole, count, kNoIndex);
  }
};

// Writes the indices of the heaps from `first` on, whose values these are.
void write_index_bytes(const DenseIndex& dense, std::span<const ShortValue> values, Heap first, IndexBytes bytes);

}  // namespace grundy
