#include "kernels/period/recent_values.h"

#include <unordered_map>

#include "kernels/period/lag_counts.h"

namespace grundy {

std::optional<RecentValues> recent_values(ValueSource& values, Heap end) {
  const Range heaps = recent_heaps(end);
  if (heaps.size() < 2) return std::nullopt;
  std::vector<Value> recent(heaps.size());
  values.read(heaps.first, recent);

  // Only equality matters, so the values are numbered as they appear, which fits them into narrow lanes.
  std::unordered_map<Value, std::uint16_t> number_of;
  std::vector<std::uint16_t> numbers(recent.size());
  std::ranges::transform(recent, numbers.begin(),
                         [&](Value value) { return number_of.try_emplace(value, number_of.size()).first->second; });
  const std::vector<std::uint32_t> equal = count_equal_pairs(numbers, std::min(kLongestLag, heaps.size() / 2));

  const auto pairs_at = [&](Heap lag) { return heaps.size() - lag; };
  Heap best = 1;
  for (Heap lag = 2; lag < std::ssize(equal); ++lag) {
    if (equal[lag] * pairs_at(best) > equal[best] * pairs_at(lag)) best = lag;
  }
  constexpr Heap kFourPlaces = 10'000;
  const Heap share = equal[best] * kFourPlaces / pairs_at(best);
  return RecentValues{best, static_cast<double>(share) / kFourPlaces, std::ssize(number_of)};
}

}  // namespace grundy
