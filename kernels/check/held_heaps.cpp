#include "kernels/check/held_heaps.h"

#include <cstring>
#include <utility>

#include "kernels/support/errors.h"

namespace grundy {
namespace {

constexpr Heap kHeapsInPiece = Heap{1} << 16;

}  // namespace

void HeldHeaps::hold(Heap prefix_end, Range window, Heap room_end) {
  if (!whole() && (prefix_end > prefix_end_ || window.first <= prefix_end_)) end_ = window_first_ = prefix_end_;
  if (window.first > prefix_end) {
    if (whole()) {
      reserve(prefix_end);
      extend(prefix_end);
      prefix_end_ = window_first_ = prefix_end;
    }
    if (window.first < window_first_ || window.first > end_) {
      window_first_ = end_ = window.first;
    } else if (window.first - window_first_ > window.size() / 2) {
      std::memmove(data_.data() + prefix_end_, at(window.first), (end_ - window.first) * sizeof(Short));
      window_first_ = window.first;
    }
  }
  reserve(std::max(window.end, room_end));
  extend(window.end);
}

void HeldHeaps::reserve(Heap end) {
  const Heap needed = place_of(std::max(end, end_)) + kOverread;
  if (needed > data_.capacity()) data_.reallocate(needed + needed / 8);
}

void HeldHeaps::extend(Heap end) {
  while (end_ < end) {
    if (stop_ && stop_()) throw Interrupted();
    piece_.resize(std::min(end - end_, kHeapsInPiece - end_ % kHeapsInPiece));
    values_.read(end_, piece_);
    const std::span copies(data_.data() + place_of(end_), piece_.size());
    if (const Short largest = narrow_values(piece_.data(), std::ssize(piece_), copies.data()); largest < kNoHeap) {
      largest_ = std::max(largest_, largest);
    } else {
      first_too_large_ = std::min(first_too_large_, end_ + (std::ranges::find(copies, kNoHeap) - copies.begin()));
      for (const Short value : copies) largest_ = std::max<Short>(largest_, value % kNoHeap);
    }
    end_ += std::ssize(piece_);
  }
}

void FarHeaps::hold(const Ranges& wanted, const HeldHeaps& held, const Opener& open) {
  std::vector<Copy> earlier = std::exchange(copies_, {});
  for (const Range& heaps : wanted) {
    Copy copy{heaps, std::vector<Short>(heaps.size() + kOverread, kNoHeap), nullptr};
    const auto place = [&](Heap heap) { return copy.values.data() + (heap - heaps.first); };
    Range rest = overlap(heaps, {1, kMaxHeap});
    for (Copy& old : earlier) {
      if (!old.source || old.heaps.first > rest.first || old.heaps.end < rest.first) continue;
      const Range kept = overlap(old.heaps, rest);
      std::copy_n(old.values.data() + (kept.first - old.heaps.first), kept.size(), place(kept.first));
      copy.source = std::move(old.source);
      rest.first = kept.end;
      break;
    }
    if (held.shows(rest)) {
      std::copy_n(held.at(rest.first), rest.size(), place(rest.first));
    } else {
      if (!copy.source) copy.source = open();
      read_in_pieces(*copy.source, rest, [&](Heap first, std::span<const Value> values) {
        narrow_values(values.data(), std::ssize(values), place(first));
      });
    }
    copies_.push_back(std::move(copy));
  }
}

const Short* FarHeaps::at(Heap heap) const {
  const Copy& copy = *std::ranges::upper_bound(copies_, heap, {}, [](const Copy& each) { return each.heaps.end; });
  return copy.values.data() + (heap - copy.heaps.first);
}

}  // namespace grundy
