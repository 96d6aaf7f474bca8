#include "kernels/sequence/spot_check.h"

#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "kernels/support/simd_target.h"

namespace grundy {

void SpotCheck::check(Range heaps, Clock::time_point started, const Test& test) {
  using Seconds = std::chrono::duration<double>;
  constexpr double kLongestTest = 0.25;  // seconds, so that a stop need not wait
  constexpr double kLongestStep = 10;    // past this the process was suspended, which neither earns nor costs
  Clock::time_point now = Clock::now();
  earned_ += share_ * std::min(Seconds(now - started).count(), kLongestStep);
  const Heap size = heaps.size();
  if (size <= 0) return;

  // From a start that the clock picks, a stride near the golden section visits every heap once, evenly spread.
  Heap stride = size * 5 / 8;
  while (std::gcd(stride, size) != 1) ++stride;
  Heap place = now.time_since_epoch().count() % size;
  for (Heap count = 0; count < size && earned_ - spent_ > saving_for_; ++count, place = (place + stride) % size) {
    const Seconds allowed(std::min(earned_ - spent_, kLongestTest));
    const Heap heap = heaps.first + place;
    const Finding finding = test(heap, now + std::chrono::duration_cast<Clock::duration>(allowed));
    if (finding == kDiffers) {
      throw WrongValue(
          fmt::format("heap {} fails its spot check: {} and the scalar method disagree, with the SIMD target {}; do "
                      "not use this build on this machine before grundy selftest and verify --full pass",
                      heap, kernel_, simd_target()),
          heap);
    }
    const Clock::time_point before = std::exchange(now, Clock::now());
    spent_ += std::min(Seconds(now - before).count(), kLongestStep);
    checked_ += finding == kAgrees ? 1 : 0;
    if (finding == kOutOfTime) {
      saving_for_ = std::min(2 * allowed.count(), kLongestTest);
      break;
    }
  }
}

}  // namespace grundy
