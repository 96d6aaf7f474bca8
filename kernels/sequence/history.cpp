#include "kernels/sequence/history.h"

#include <cstring>
#include <new>

namespace grundy {

History::History(ValueSource& source, Heap prefix_end, Heap window_first, Heap size) : size_(size) {
  if (prefix_end < window_first) view_ = {nullptr, prefix_end, window_first};
  reserve(size);
  std::vector<Value> buffer(std::min(size, Heap{1} << 20));
  for (const Range range : {Range{0, view_.prefix_end}, Range{view_.window_first, size}}) {
    for (Heap first = range.first; first < range.end; first += std::ssize(buffer)) {
      const std::span values(buffer.data(), std::min(std::ssize(buffer), range.end - first));
      source.read(first, values);
      std::ranges::transform(values, view_.at(first), [](Value value) { return static_cast<ShortValue>(value); });
    }
  }
}

std::span<const ShortValue> History::newest(Heap count) const {
  count = std::min(count, window_length());
  return {view_.at(size_ - count), static_cast<std::size_t>(count)};
}

void History::reallocate(Heap capacity) {
  auto* const moved = static_cast<ShortValue*>(std::realloc(storage_.get(), bytes_for(capacity)));
  if (moved == nullptr) throw std::bad_alloc();
  static_cast<void>(storage_.release());
  storage_.reset(moved);
  view_.data = moved;
  capacity_ = capacity;
}

void History::reserve(Heap end) {
  const Heap needed = held() + (end - size_) + kPlaneHeaps;
  if (needed > capacity_) reallocate(needed + needed / 8);
}

void History::forget(Heap prefix_end, Heap window_first) {
  assert(prefix_end <= this->prefix_end() && window_first >= view_.oldest_recent() && window_first <= size_);
  const Heap before = held();
  std::memmove(view_.data + prefix_end, view_.at(window_first), bytes_for(size_ + kPlaneHeaps - window_first));
  view_.prefix_end = prefix_end;
  view_.window_first = window_first;
  if (before > 3 * held()) reallocate(2 * held() + kPlaneHeaps);
}

void History::copy(Heap first, std::span<Value> values) const {
  assert(view_.shows(first, first + std::ssize(values)) && first + std::ssize(values) <= size_);
  std::copy_n(view_.at(first), values.size(), values.begin());
}

}  // namespace grundy
