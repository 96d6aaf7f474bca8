// How many planes a game gets, and how their work is shared out, from the values that it has shown.
#pragma once

#include "kernels/mex/space/sparse_space.h"

namespace grundy {

// Rare heaps from this one on are read from the history, not from the planes.
inline constexpr Heap kLongestWindow = Heap{1} << 19;

struct PlanePlan {
  int planes = 1;  // the candidates are the first 8 * planes common values; a heap beyond them is an outlier

  // Other threads mark the far terms this many blocks ahead, each task for some of the planes. With 0, the proposing
  // thread marks them itself.
  int lookahead = 0;
  int tasks = 1;

  double cycles = 0;         // a rough cost of one proposal,
  double serial_cycles = 0;  // and of the part that no other thread could take

  bool same_layout(const PlanePlan& other) const {
    return planes == other.planes && lookahead == other.lookahead && tasks == other.tasks;
  }
};

// `sample` holds recent values. The number of planes in `current` stays unless another is clearly better.
PlanePlan plan_planes(const OctalRules& rules, const RareList& rare, std::span<const ShortValue> sample, int threads,
                      const PlanePlan& current = {});

}  // namespace grundy
