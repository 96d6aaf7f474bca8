#include "kernels/mex/general/taking_options.h"

#include <algorithm>
#include <cmath>

namespace grundy {

TakingOptions::TakingOptions(const Rules& rules, Pause pause)
    : rules_(rules),
      pause_(std::move(pause)),
      listed_end_(rules.endless_set != nullptr ? 1 : kMaxHeap + 1),
      reached_by_(1, -1),
      repeated_(rules.cycle.size()) {
  for (const auto& [counters, digit] : rules.removals) {
    if (digit.allows(1)) leave_one_.push_back(counters);
  }
}

void TakingOptions::move_to(std::span<const Value> earlier) {
  const Heap heap = heap_ = std::ssize(earlier);
  for (; !repeated_.empty() && repeated_end_ <= heap; ++repeated_end_) {
    if (repeated_end_ < heap && repeated_end_ % 4096 == 0) pause_(repeated_end_);
    repeat_for(repeated_end_, earlier);
  }
  if (rules_.endless_set != nullptr) {
    for (constexpr Heap kListedAtOnce = Heap{1} << 16; listed_end_ <= heap; listed_end_ += kListedAtOnce) {
      const std::vector<Heap> members = rules_.endless_set({listed_end_, listed_end_ + kListedAtOnce});
      leave_one_.insert(leave_one_.end(), members.begin(), members.end());
    }
    if (std::ranges::binary_search(leave_one_, heap)) reached_by_[0] = heap;
  }
  if (heap <= rules_.last_digit() && rules_.digit(heap).allows(0)) reached_by_[0] = heap;
  for (const Heap removed : leave_one_) {
    if (removed >= heap) break;
    const Value option = earlier[heap - removed];
    if (option >= reached_by_.size()) reached_by_.resize(option + std::size_t{1}, -1);
    reached_by_[option] = heap;
  }
}

// Adds what the first turn of the cycle reaches from `heap`. Later turns reach what it did a cycle's length ago.
void TakingOptions::repeat_for(Heap heap, std::span<const Value> earlier) {
  GrowingSet& options = repeated_[heap % std::ssize(repeated_)];
  Heap rest = heap - rules_.cycle_from;
  for (const Digit& digit : rules_.cycle) {
    if (rest == 0 && digit.allows(0)) options.add(0);
    if (rest <= 0) break;
    if (digit.allows(1)) {
      options.add(earlier[rest]);
      repeated_bits_ = std::max(repeated_bits_, earlier[rest]);
    }
    --rest;
  }
}

Value TakingOptions::first_missing(Value from) {
  for (;; ++from) {
    if (!repeated_.empty()) from = repeated_[heap_ % std::ssize(repeated_)].first_missing(from);
    if (from >= reached_by_.size() || reached_by_[from] != heap_) return from;
  }
}

double TakingOptions::steps_at(Heap heap) const {
  constexpr double kStepsBesideMoves = 16;  // roughly: the mex, and storing the value
  const auto steps_below = [&](Heap end) {
    const Heap members = std::ranges::lower_bound(leave_one_, end) - leave_one_.begin();
    return static_cast<double>(members + std::ssize(rules_.cycle)) + kStepsBesideMoves;
  };
  if (heap <= listed_end_) return steps_below(heap);
  const double power = std::log2(steps_below(listed_end_) / steps_below(listed_end_ / 2));
  return steps_below(listed_end_) * std::pow(static_cast<double>(heap) / static_cast<double>(listed_end_), power);
}

std::uint64_t TakingOptions::bytes() const {
  return reached_by_.size() * sizeof(Heap) + repeated_.size() * (repeated_bits_ / 8 + repeated_bits_ / 16);
}

Value TakingOptions::GrowingSet::first_missing(Value from) {
  const auto words = set_.words();
  const Value start = from / 64;
  if (start >= words.size() || ~words[start] >> from % 64 != 0) return set_.first_missing(from);

  leaps_.resize(words.size() + 1);
  Value word = start + 1;
  while (word < words.size() && ~words[word] == 0) word = std::max(word + 1, leaps_[word]);
  leaps_[start + 1] = word;
  return set_.first_missing(word * 64);
}

}  // namespace grundy
