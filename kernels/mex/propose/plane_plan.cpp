#include "kernels/mex/propose/plane_plan.h"

#include <array>
#include <limits>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/propose/byte_planes.h"

namespace grundy {
namespace {

constexpr std::size_t kSampleHeaps = 1 << 13;

}  // namespace

PlanePlan plan_planes(const OctalRules& rules, const RareList& rare, std::span<const ShortValue> sample, int threads,
                      const PlanePlan& current) {
  const DenseIndex dense(rare.mask);
  const auto plane_of = [&](ShortValue value) { return std::min<Value>(dense.of(value) / 8, kMostPlanes); };
  std::array<Heap, kMostPlanes + 1> heaps_in{};
  Heap sampled = 0;
  const std::size_t stride = sample.size() / kSampleHeaps | 1;
  for (std::size_t i = 0; i < sample.size(); i += stride, ++sampled) ++heaps_in[plane_of(sample[i])];

  const auto digits = static_cast<double>(rules.leave_two.size());
  std::array<double, kMostPlanes + 1> terms_in{};
  terms_in[0] = static_cast<double>(rules.leave_one.size());
  double far_share = 0;
  for (Heap i = 0; i < rare.count(); ++i) {
    terms_in[plane_of(rare.values[i])] += rare.heaps[i] < kPlaneHeaps ? digits : 1;
    if (rare.heaps[i] >= 3 * kPlaneHeaps) far_share += 1.0 / rare.count();
  }

  PlanePlan best;
  double best_score = std::numeric_limits<double>::infinity();
  double best_loads = 0;
  Heap outliers = sampled;
  for (int planes = 1; planes <= kMostPlanes; ++planes) {
    outliers -= heaps_in[planes - 1];
    double loads = 0;
    for (int plane_xor = 0; plane_xor < kMostPlanes; ++plane_xor) {
      for (int plane = 0; plane < planes; ++plane) loads += (plane ^ plane_xor) < planes ? terms_in[plane_xor] : 0;
    }
    loads /= heaps_per_load();
    const double outlier_share = static_cast<double>(outliers) / std::max<Heap>(sampled, 1);
    const double cycles = cost::kLoad * loads + cost::kSetByte * std::bit_ceil<unsigned>(planes) +
                          outlier_share * (cost::kOutlier + cost::kOutlierTerm * digits * rare.count());
    const double score = planes == current.planes ? cost::kLayoutInUse * cycles : cycles;
    if (score < best_score) {
      best_score = score;
      best = {.planes = planes, .cycles = cycles, .serial_cycles = cycles};
      best_loads = loads;
    }
  }

  best.cycles += cost::kDistantTerm * (rare.count() - rare.count_below(kLongestWindow));
  const double far_cycles = cost::kLoad * best_loads * far_share;
  const bool worth_sharing = far_cycles * kPlaneHeaps > cost::kSharedBlock;
  best.serial_cycles = worth_sharing ? best.serial_cycles - far_cycles : best.cycles;
  if (threads > 1 && worth_sharing) {
    // A small team looks further ahead, so that its threads can fit in their other work. A large one looks only one
    // block ahead, which leaves the fewest terms to the proposing thread.
    best.lookahead = threads < 4 ? 2 : 1;
    best.tasks = threads < 4 ? 1 : std::min(threads - 1, best.planes);
  }
  return best;
}

}  // namespace grundy
