#include "kernels/support/ranges.h"

#include <limits>

namespace grundy {

Ranges joined(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::first);
  Ranges result;
  for (const Range& range : ranges) {
    if (range.size() <= 0) continue;
    if (result.empty() || result.back().end < range.first) result.push_back(range);
    result.back().end = std::max(result.back().end, range.end);
  }
  return result;
}

Ranges intersection(const Ranges& a, const Ranges& b) {
  Ranges result;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size(); ++(a[i].end < b[j].end ? i : j)) {
    const Range both = overlap(a[i], b[j]);
    if (both.size() > 0) result.push_back(both);
  }
  return result;
}

Ranges difference(const Ranges& a, const Ranges& b) {
  Ranges gaps;
  Heap from = -1;
  for (const Range& range : b) {
    gaps.push_back({from, range.first});
    from = range.end;
  }
  gaps.push_back({from, std::numeric_limits<Heap>::max()});
  return intersection(a, gaps);
}

Heap total_size(const Ranges& ranges) {
  Heap total = 0;
  for (const Range& range : ranges) total += range.size();
  return total;
}

}  // namespace grundy
