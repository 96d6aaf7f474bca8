// The values that the tuned kernels can see: a prefix and a window, one after the other in one array, and the echoes
// that lie between them.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <span>
#include <stdexcept>

#include "kernels/support/ranges.h"

namespace grundy {

// The tuned kernels' value. The engine hands a game over before its values can overflow this.
using ShortValue = std::uint16_t;

// Some forgotten heaps, read again because a late rare heap pairs with them in the splits of the next heaps.
struct Echo {
  static constexpr Heap kLongestRead = 512;

  Range heaps;
  const ShortValue* values = nullptr;
};

struct HistoryView {
  ShortValue* data = nullptr;
  Heap prefix_end = 0;                // heaps 0..prefix_end-1 come first,
  Heap window_first = 0;              // then the heaps from this one on
  std::span<const Echo> echoes = {};  // ascending

  bool whole() const { return prefix_end == window_first; }

  // Whether none of the heaps first..end-1 is forgotten.
  bool shows(Heap first, Heap end) const {
    return first >= 0 && (whole() || end <= prefix_end || first >= window_first);
  }

  ShortValue* at(Heap heap) const {
    assert(shows(heap, heap + 1));
    return data + (heap < window_first ? heap : heap - window_first + prefix_end);
  }
  ShortValue& operator[](Heap heap) const { return *at(heap); }

  // The values of some heaps that may lie in an echo. There must be at most Echo::kLongestRead.
  const ShortValue* far(Range heaps) const {
    if (shows(heaps.first, heaps.end)) return at(heaps.first);
    const auto echo = std::ranges::lower_bound(echoes, heaps.end, {}, [](const Echo& each) { return each.heaps.end; });
    if (echo == echoes.end() || echo->heaps.first > heaps.first) throw std::logic_error("an echo is missing");
    return echo->values + (heaps.first - echo->heaps.first);
  }

  // The first heap of the unbroken stretch that ends with the newest.
  Heap oldest_recent() const { return whole() ? 0 : window_first; }

  // The largest part i such that every split (j, rest - j) with j <= i is in view.
  Heap depth(Heap rest) const { return whole() ? rest : std::min(prefix_end - 1, rest - window_first); }
};

}  // namespace grundy
