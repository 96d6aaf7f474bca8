#include "kernels/mex/space/rare_trend.h"

#include <algorithm>

namespace grundy {
namespace {

// Each doubling brings some multiple of the rare heaps that the one before did. In a calming game that multiple
// shrinks by this factor each time. It is a rough fit to the first minute of some open three-digit games.
constexpr double kCalmingFactor = 0.55;

// A doubling that brings fewer than this share of all rare heaps shows no trend.
constexpr double kTrickle = 1.0 / 16;

}  // namespace

RareTrend rare_trend(const RareList& rare, Heap size, Heap heap, Course course) {
  const auto below = [&](Heap end) { return static_cast<double>(rare.count_below(end)); };
  double added = below(size) - below(size / 2);
  RareTrend trend{below(std::min(heap, size)), 2 * added / static_cast<double>(size), rare.last()};
  double multiple = std::min(2.0, added / std::max(below(size / 2) - below(size / 4), 1.0));
  for (Heap first = size; first < heap; first += std::min(first, heap - first)) {
    multiple = course == Course::kCalming ? multiple * kCalmingFactor : 2;
    added *= multiple;
    if (added <= kTrickle * trend.count) return {trend.count, 0, trend.last};
    trend.last = first + std::min(first, heap - first);
    trend.density = added / static_cast<double>(first);
    trend.count += trend.density * static_cast<double>(trend.last - first);
  }
  return trend;
}

}  // namespace grundy
