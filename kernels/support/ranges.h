// Ranges of heaps, and sets of them.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "grundy/types.h"

namespace grundy {

// The heaps first, first + 1, ..., end - 1.
struct Range {
  Heap first = 0;
  Heap end = 0;

  Heap size() const { return end - first; }
  bool contains(Heap heap) const { return first <= heap && heap < end; }
  friend bool operator==(const Range&, const Range&) = default;
};

// The first and last heap that a user asked for, either of which may be absent.
struct Bounds {
  std::optional<Heap> from;
  std::optional<Heap> to;
};

// Its size is 0 or less if they do not overlap.
inline Range overlap(Range a, Range b) { return {std::max(a.first, b.first), std::min(a.end, b.end)}; }

// A set of heaps. The ranges ascend, none is empty, and no two touch.
using Ranges = std::vector<Range>;

// The union of any ranges, given in any order.
Ranges joined(std::vector<Range> ranges);
Ranges intersection(const Ranges& a, const Ranges& b);
Ranges difference(const Ranges& a, const Ranges& b);
Heap total_size(const Ranges& ranges);

}  // namespace grundy
