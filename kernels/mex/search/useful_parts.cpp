#include "kernels/mex/search/useful_parts.h"

#include <cmath>
#include <utility>

#include "kernels/mex/search/split_filter.h"

namespace grundy {

void UsefulParts::note(std::span<const Find> finds, Heap heaps) {
  const std::lock_guard lock(mutex_);
  finds_.insert(finds_.end(), finds.begin(), finds.end());
  heaps_ += heaps;
}

void UsefulParts::add_up(std::vector<Scored> credits) {
  std::ranges::sort(credits, {}, &Scored::part);
  std::vector<Scored> all(chosen_.size() + credits.size());
  std::ranges::merge(chosen_, credits, all.begin(), {}, &Scored::part, &Scored::part);
  chosen_.clear();
  for (const Scored each : all) {
    if (chosen_.empty() || chosen_.back().part != each.part) chosen_.push_back({each.part, 0});
    chosen_.back().score += each.score;
  }
}

// Fills the places that no part has earned.
void UsefulParts::add_spread_parts(Heap end) {
  constexpr double kGoldenTurn = 0.6180339887498949;
  std::vector<Scored> spread;
  for (Heap place = std::ssize(chosen_); place < count_; ++place) {
    const double turns = kGoldenTurn * static_cast<double>(++spread_);
    spread.push_back({1 + static_cast<Heap>((turns - std::floor(turns)) * static_cast<double>(end - 1)), 0});
  }
  add_up(std::move(spread));
}

// Of equal scores it keeps a scattered few, since neighbours give much the same options.
void UsefulParts::keep_best() {
  if (std::ssize(chosen_) <= count_) return;
  const auto rank = [](Scored each) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(each.score)} << 32 |
           static_cast<std::uint32_t>(each.part) * 2'654'435'761U;
  };
  std::vector<std::uint64_t> ranks(chosen_.size());
  std::ranges::transform(chosen_, ranks.begin(), rank);
  const auto least = ranks.end() - count_;
  std::ranges::nth_element(ranks, least);
  std::erase_if(chosen_, [&](Scored each) { return rank(each) < *least; });
}

std::vector<Heap> UsefulParts::choose(const OctalRules& rules, Heap end, Value largest) {
  constexpr Heap kFewest = 64;
  constexpr double kMostPerValue = 256;
  constexpr float kKeptScore = 0.85F;
  const Heap digits = std::ssize(rules.leave_two);
  const double step = cost::waiting(digits * kTileSplits, filter_classes().count());
  std::vector<Scored> credits;
  double searching = 0;
  // The first choices leave far more finds than there are places, and sorting them all would keep other threads
  // waiting.
  const std::vector<Find> finds = std::exchange(finds_, {});
  const Heap stride = std::ssize(finds) / std::max(count_, kFewest) + 1;
  for (Heap i = 0; i < std::ssize(finds); i += stride) {
    const double cycles = static_cast<double>(stride) * (cost::kFind + step * finds[i].steps);
    searching += cycles;
    for (const Heap part : {finds[i].part, finds[i].other_part}) credits.push_back({part, static_cast<float>(cycles)});
  }

  if (const Heap heaps = heaps_.exchange(0); heaps > 0 && count_ > 0) {
    // What the search costs falls about as the square of the count, so the sum is least where it is half the marks'.
    const double factor = std::cbrt(2 * searching / (cost::kMarkedPart * static_cast<double>(count_ * heaps)));
    per_value_ = std::clamp(per_value_ * std::clamp(factor, 0.8, 1.25), 1.0, kMostPerValue);
    for (Scored& each : chosen_) each.score = each.score < 1 ? 0 : each.score * kKeptScore;
  }
  count_ = std::clamp<Heap>(end - 1, 0, kFewest + static_cast<Heap>(per_value_ * largest) / digits);

  add_up(std::move(credits));
  std::erase_if(chosen_, [&](Scored each) { return each.part >= end; });
  keep_best();
  add_spread_parts(end);
  std::vector<Heap> parts(chosen_.size());
  std::ranges::transform(chosen_, parts.begin(), &Scored::part);
  return parts;
}

}  // namespace grundy
