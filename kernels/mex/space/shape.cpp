#include "kernels/mex/space/shape.h"

#include "kernels/mex/cost_model.h"
#include "kernels/mex/space/split_search.h"

namespace grundy {

Value Shape::typical_largest() const {
  constexpr Heap kStretch = 256;
  constexpr Heap kMostStretches = 32;
  const Heap length = std::min(std::ssize(recent), kStretch);
  const Heap count = std::clamp<Heap>(std::ssize(recent) / kStretch, 1, kMostStretches);
  Heap sum = 0;
  for (Heap i = 0; i < count; ++i) sum += largest_of(recent.data() + (std::ssize(recent) - length) * i / count, length);
  return static_cast<Value>(sum / count);
}

Rung Shape::cheapest(const RungCosts& costs, Rung in_use) const {
  const auto weight = [&](Rung rung) {
    const Cost& price = costs[static_cast<int>(rung)];
    if (price.bytes > spare_bytes) return std::numeric_limits<double>::infinity();
    return rung == forced ? 0 : price.each(gap, threads) * (rung == in_use ? cost::kRungInUse : 1);
  };
  return std::min({Rung::kPlanes, Rung::kSlots, Rung::kScalar}, [&](Rung a, Rung b) { return weight(a) < weight(b); });
}

}  // namespace grundy
