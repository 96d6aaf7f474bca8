// The values that a tuned game keeps in memory: all of them, or a prefix and a window. Both live in one array, so
// that forgetting the middle takes no second copy. Memory: two bytes a heap.
#pragma once

#include "kernels/sequence/echoes.h"
#include "kernels/support/growing_array.h"

namespace grundy {

class History {
 public:
  History() = default;

  // Holds heaps 0..prefix_end-1 and window_first..size-1; all of them if the two meet. The caller writes them.
  History(Heap prefix_end, Heap window_first, Heap size);

  // The same, read from a source.
  History(ValueSource& source, Heap prefix_end, Heap window_first, Heap size);

  static std::uint64_t bytes_for(Heap heaps) { return static_cast<std::uint64_t>(heaps) * sizeof(ShortValue); }

  HistoryView view() const { return {view_.data, view_.prefix_end, view_.window_first, echoes_.view()}; }
  Echoes& echoes() { return echoes_; }
  bool whole() const { return view_.whole(); }
  Heap size() const { return size_; }
  Heap prefix_end() const { return whole() ? size_ : view_.prefix_end; }
  Heap window_first() const { return whole() ? size_ : view_.window_first; }
  Heap window_length() const { return size_ - view_.oldest_recent(); }
  Heap held() const { return size_ - view_.window_first + view_.prefix_end; }

  // The newest values, at most `count`.
  std::span<const ShortValue> newest(Heap count) const;

  // Makes room for the heaps below `end`, and for the proposals that may run past it. Views become stale.
  void reserve(Heap end);

  // The heaps below `size` have been written through a view, and are proved.
  void grow_to(Heap size) {
    assert(size >= size_ && held() + (size - size_) <= storage_.capacity());
    size_ = size;
  }

  // Forgets the heaps prefix_end..window_first-1, which must cover any that are already forgotten. Proposals past
  // size() move along. Views become stale.
  void forget(Heap prefix_end, Heap window_first);

  // Takes back forgotten heaps, which `more` holds. They must follow the prefix, or end where the window starts. Views
  // become stale.
  void recall(const History& more);

  void copy(Heap first, std::span<Value> values) const;

 private:
  void reallocate(Heap capacity);

  GrowingArray<ShortValue> storage_;
  HistoryView view_;
  Echoes echoes_;
  Heap size_ = 0;
};

}  // namespace grundy
