// The order in which terms meet rows or slots.
#pragma once

#include <algorithm>
#include <span>

namespace grundy {

// Calls `mark` for each tile of terms, whose sources stay in L1, with each lot of the items: its first, and how many it
// has. The lots are about equal, and have kMostAtOnce items at most.
template <int kMostAtOnce, class Term, class Mark>
[[gnu::always_inline]] inline void in_tiles(std::span<const Term> terms, std::ptrdiff_t items, Mark mark) {
  constexpr std::size_t kCachedTerms = 96;
  for (std::size_t first = 0; first < terms.size(); first += kCachedTerms) {
    const std::span tile = terms.subspan(first, std::min(kCachedTerms, terms.size() - first));
    std::ptrdiff_t done = 0;
    for (std::ptrdiff_t lots = (items + kMostAtOnce - 1) / kMostAtOnce; lots > 0; --lots) {
      const std::ptrdiff_t count = (items - done) / lots;
      mark(tile, done, count);
      done += count;
    }
  }
}

}  // namespace grundy
