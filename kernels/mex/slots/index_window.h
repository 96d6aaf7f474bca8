// The index bytes of a stretch of heaps that moves on with the sequence.
#pragma once

#include "kernels/mex/slots/index_bytes.h"
#include "kernels/support/growing_array.h"

namespace grundy {

class IndexWindow {
 public:
  IndexWindow(const Mask& mask, int threads) : dense_(mask), threads_(threads) {}

  // The most memory that a window takes, if its terms reach back `length` heaps.
  static std::uint64_t bytes_for(Heap length) { return static_cast<std::uint64_t>(length) * 5; }

  // Holds the heaps first..end-1 of the history, with room for those below `room_end`. Heaps before 1, and the block
  // from `end` on, have no index. What it holds already must not have changed in the history.
  void cover(HistoryView history, Heap first, Heap end, Heap room_end);

  // Takes in the heaps below `end`.
  void extend(HistoryView history, Heap end);

  void forget_from(Heap heap) { end_ = std::min(end_, heap); }

  IndexBytes at(Heap heap) const { return IndexBytes{low_.data(), row_.data(), whole_.data()} + (heap - first_); }

 private:
  void move_to(Heap first);

  DenseIndex dense_;
  int threads_;
  GrowingArray<std::uint8_t> low_;
  GrowingArray<std::uint8_t> row_;
  GrowingArray<ShortValue> whole_;
  Heap first_ = 0;
  Heap end_ = 0;
};

}  // namespace grundy
