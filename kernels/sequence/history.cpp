#include "kernels/sequence/history.h"

#include <cstring>

#include "kernels/mex/propose/proposer.h"

namespace grundy {

History::History(Heap prefix_end, Heap window_first, Heap size) : size_(size) {
  if (prefix_end < window_first) view_ = {nullptr, prefix_end, window_first};
  reserve(size);
}

History::History(ValueSource& source, Heap prefix_end, Heap window_first, Heap size)
    : History(prefix_end, window_first, size) {
  for (const Range range : {Range{0, view_.prefix_end}, Range{view_.window_first, size}}) {
    read_in_pieces(source, range, [&](Heap first, std::span<const Value> values) {
      std::ranges::transform(values, view_.at(first), [](Value value) { return static_cast<ShortValue>(value); });
    });
  }
}

std::span<const ShortValue> History::newest(Heap count) const {
  count = std::min(count, window_length());
  return {view_.at(size_ - count), static_cast<std::size_t>(count)};
}

void History::reallocate(Heap capacity) {
  storage_.reallocate(capacity);
  view_.data = storage_.data();
}

void History::reserve(Heap end) {
  const Heap needed = held() + (end - size_) + Proposer::kMostOverrun;
  if (needed > storage_.capacity()) reallocate(needed + needed / 8);
}

void History::forget(Heap prefix_end, Heap window_first) {
  assert(prefix_end <= this->prefix_end() && window_first >= view_.oldest_recent() && window_first <= size_);
  const Heap before = held();
  std::memmove(view_.data + prefix_end, view_.at(window_first),
               bytes_for(size_ + Proposer::kMostOverrun - window_first));
  view_.prefix_end = prefix_end;
  view_.window_first = window_first;
  if (before > 3 * held()) reallocate(2 * held() + Proposer::kMostOverrun);
}

void History::recall(const History& more) {
  const Range heaps{more.view_.window_first, more.size_};
  assert(heaps.first == view_.prefix_end || heaps.end == view_.window_first);
  reserve(size_ + heaps.size());
  ShortValue* const place = view_.data + view_.prefix_end;
  std::memmove(place + heaps.size(), place, bytes_for(size_ + Proposer::kMostOverrun - view_.window_first));
  std::copy_n(more.view_.data, heaps.size(), place);
  if (heaps.first == view_.prefix_end) {
    view_.prefix_end = heaps.end;
  } else {
    view_.window_first = heaps.first;
  }
  if (whole()) view_.prefix_end = view_.window_first = 0;
}

void History::copy(Heap first, std::span<Value> values) const {
  assert(view_.shows(first, first + std::ssize(values)) && first + std::ssize(values) <= size_);
  std::copy_n(view_.at(first), values.size(), values.begin());
}

}  // namespace grundy
