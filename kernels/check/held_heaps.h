// The checker's own copy of the values: all of them, or a prefix and a window, one after the other in one array.
// Memory: two bytes a heap.
#pragma once

#include <functional>
#include <memory>

#include "kernels/check/all_moves.h"
#include "kernels/check/sweeps.h"
#include "kernels/support/growing_array.h"

namespace grundy {

// As a source it gives what it holds, and may be read by any thread.
class HeldHeaps : public ValueSource {
 public:
  HeldHeaps(ValueSource& values, StopTest stop) : values_(values), stop_(std::move(stop)) {}

  // Holds the heaps below `prefix_end` and those of `window`, with room for those below `room_end`.
  void hold(Heap prefix_end, Range window, Heap room_end);

  // Reads on within that room. Nothing that is held moves.
  void extend(Heap end);

  bool whole() const { return prefix_end_ == window_first_; }
  Heap prefix_end() const { return prefix_end_; }
  Heap window_first() const { return window_first_; }
  Heap oldest() const { return whole() ? 1 : window_first_; }  // of the heaps that can be a larger part
  bool shows(Range heaps) const {
    return heaps.end <= end_ && (whole() || heaps.end <= prefix_end_ || heaps.first >= window_first_);
  }
  const Short* at(Heap heap) const { return data_.data() + place_of(heap); }

  // The first heap that it has read whose value is too large for a Short, and the largest of the others.
  Heap first_too_large() const { return first_too_large_; }
  Short largest() const { return largest_; }

  void read(Heap first, std::span<Value> values) override {
    widen_values(at(first), std::ssize(values), values.data());
  }

 private:
  Heap place_of(Heap heap) const { return heap < window_first_ ? heap : heap - window_first_ + prefix_end_; }
  void reserve(Heap end);

  ValueSource& values_;
  StopTest stop_;
  GrowingArray<Short> data_;
  Heap prefix_end_ = 0;
  Heap window_first_ = 0;
  Heap end_ = 0;
  Heap first_too_large_ = kMaxHeap;
  Short largest_ = 0;
  std::vector<Value> piece_;
};

// Copies of ranges that the window does not hold, for the moves that leave a late rare heap. Heaps below 1 are kNoHeap.
class FarHeaps {
 public:
  // Gives one more reader of the values, so that each range is read in ascending order as it slides.
  using Opener = std::function<std::unique_ptr<ValueSource>()>;

  void hold(const Ranges& wanted, const HeldHeaps& held, const Opener& open);
  const Short* at(Heap heap) const;

 private:
  struct Copy {
    Range heaps;
    std::vector<Short> values;
    std::unique_ptr<ValueSource> source;
  };

  std::vector<Copy> copies_;
};

}  // namespace grundy
