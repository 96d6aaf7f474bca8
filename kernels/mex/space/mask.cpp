#include "kernels/mex/space/mask.h"

#include <algorithm>
#include <vector>

namespace grundy {
namespace {

MaskChoice best_with_phase(std::span<const CountByParity> counts, std::optional<int> phase) {
  // After the transform, surplus[bits] is the number of rare heaps less the number of common ones.
  std::vector<std::int64_t> surplus(std::bit_ceil(counts.size()));
  const Mask unmasked{0, phase};
  std::uint64_t total = 0;
  for (std::size_t value = 0; value < counts.size(); ++value) {
    for (const int parity : {0, 1}) {
      const auto count = static_cast<std::int64_t>(counts[value][parity]);
      surplus[value] += unmasked.swaps_at(parity) ? -count : count;
      total += count;
    }
  }
  for (std::size_t bit = 1; bit < surplus.size(); bit *= 2) {
    for (std::size_t i = 0; i < surplus.size(); ++i) {
      if (i & bit) continue;
      const std::int64_t other = surplus[i | bit];
      surplus[i | bit] = surplus[i] - other;
      surplus[i] += other;
    }
  }
  const auto best = std::ranges::min_element(surplus);
  return {{static_cast<Value>(best - surplus.begin()), phase}, (total + *best) / 2};
}

}  // namespace

std::optional<int> allowed_phase(const OctalRules& rules) {
  // Where 0 is always an option, it must be rare at every heap.
  if (rules.leave_two.empty() || rules.leave_none_from) return std::nullopt;
  const int phase = static_cast<int>(rules.leave_two.front() & 1);
  if (std::ranges::any_of(rules.leave_two, [&](Heap removed) { return (removed & 1) != phase; })) return std::nullopt;
  return phase;
}

MaskChoice best_mask(std::span<const CountByParity> counts, std::optional<int> phase) {
  while (!counts.empty() && counts.back() == CountByParity{}) counts = counts.first(counts.size() - 1);
  const MaskChoice plain = best_with_phase(counts, std::nullopt);
  if (!phase) return plain;
  const MaskChoice phased = best_with_phase(counts, phase);
  return phased.rare_count < plain.rare_count ? phased : plain;
}

}  // namespace grundy
