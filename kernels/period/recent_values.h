// How nearly the last values of a game repeat. It proves nothing, and serves to choose among open games.
// Time: every pair of heaps within the longest lag is compared, a vector at a time.
#pragma once

#include <optional>

#include "kernels/sequence/value_source.h"

namespace grundy {

inline constexpr Heap kRecentHeaps = Heap{1} << 16;
inline constexpr Heap kLongestLag = Heap{1} << 12;

struct RecentValues {
  Heap near_period = 0;  // the smallest of the lags with the highest agreement
  double agreement = 0;  // the share of equal pairs at that lag; rounded down to four places, so that 1 means all
  Heap different = 0;

  friend bool operator==(const RecentValues&, const RecentValues&) = default;
};

// The heaps that count as recent, of those below `end`.
inline Range recent_heaps(Heap end) { return {std::max<Heap>(end - kRecentHeaps, 0), end}; }

// Of the recent heaps below `end`. Both heaps of a pair are recent, and a lag is at most half their number.
// Nothing for a single heap.
std::optional<RecentValues> recent_values(ValueSource& values, Heap end);

}  // namespace grundy
