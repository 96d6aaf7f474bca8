#include "kernels/period/lag_counts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/period/lag_counts.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

constexpr Heap kLagVectors = 4;
constexpr Heap kMostInALane = 255;

// Adds the pairs of `count` items, a vector's length apart, at the lags of kLagVectors vectors from `lag` on. At that
// distance each item needs the vectors of the one before, and only one more.
template <class Tag>
HWY_INLINE void add_pairs(Tag tag, const hn::TFromD<Tag>* at, Heap count, Heap lag, std::uint32_t* counts) {
  constexpr Heap kLanes = hn::MaxLanes(Tag());
  hn::Vec<Tag> later[kLagVectors + 1];
  hn::Vec<Tag> sums[kLagVectors];
  for (Heap v = 0; v < kLagVectors; ++v) {
    later[v] = hn::LoadU(tag, at + lag + v * kLanes);
    sums[v] = hn::Zero(tag);
  }
#pragma GCC unroll 4
  for (; count > 0; --count, at += kLanes) {
    const auto item = hn::Set(tag, *at);
    later[kLagVectors] = hn::LoadU(tag, at + lag + kLagVectors * kLanes);
#pragma GCC unroll 4
    for (Heap v = 0; v < kLagVectors; ++v) {
      sums[v] = hn::Sub(sums[v], hn::VecFromMask(tag, hn::Eq(item, later[v])));
      later[v] = later[v + 1];
    }
  }
  hn::TFromD<Tag> lanes[kLagVectors * kLanes];
  for (Heap v = 0; v < kLagVectors; ++v) hn::StoreU(sums[v], tag, lanes + v * kLanes);
  for (Heap i = 0; i < kLagVectors * kLanes; ++i) counts[lag + i] += lanes[i];
}

template <class Tag>
std::vector<std::uint32_t> count_in_lanes(Tag tag, std::span<const std::uint16_t> given, Heap longest) {
  constexpr Heap kLanes = hn::MaxLanes(Tag());
  constexpr Heap kLagsAtOnce = kLagVectors * kLanes;
  const Heap size = std::ssize(given);

  // The zeros at the end spare the loop a test. The pairs that reach into them are taken off afterwards.
  std::vector<hn::TFromD<Tag>> items(size + longest + kLagsAtOnce + kLanes);
  std::ranges::copy(given, items.begin());
  std::vector<std::uint32_t> counts(longest + kLagsAtOnce);
  for (Heap block = 0; block < size; block += kMostInALane * kLanes) {
    for (Heap first = block; first < std::min(block + kLanes, size); ++first) {
      const Heap count = std::min(kMostInALane, (size - first + kLanes - 1) / kLanes);
      for (Heap lag = 0; lag <= longest; lag += kLagsAtOnce) add_pairs(tag, &items[first], count, lag, counts.data());
    }
  }
  counts.resize(longest + 1);
  for (Heap lag = 1, last_zeros = 0; lag <= longest; ++lag) {
    last_zeros += given[size - lag] == 0 ? 1 : 0;
    counts[lag] -= last_zeros;
  }
  return counts;
}

std::vector<std::uint32_t> count_equal_pairs(std::span<const std::uint16_t> items, Heap longest) {
  return std::ranges::max(items) < 256 ? count_in_lanes(ByteTag(), items, longest)
                                       : count_in_lanes(ShortTag(), items, longest);
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(std::vector<std::uint32_t>, count_equal_pairs, (std::span<const std::uint16_t> items, Heap longest),
                items, longest)

}  // namespace grundy
#endif
