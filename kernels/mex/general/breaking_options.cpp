#include "kernels/mex/general/breaking_options.h"

#include <algorithm>

#include "kernels/mex/cost_model.h"

namespace grundy {
namespace {

ValueSet& slot(std::vector<ValueSet>& ring, Heap heap) { return ring[heap % std::ssize(ring)]; }

}  // namespace

BreakingOptions::BreakingOptions(const Rules& rules, int threads, const Pause& pause)
    : smallest_split_(rules.smallest_split), pause_(pause), sets_(threads, pause) {
  Heap most_removed = 0;
  const Heap written = rules.finite() ? rules.last_digit() + 1 : rules.cycle_from + std::ssize(rules.cycle);
  for (Heap removed = 0; removed < written; ++removed) {
    for (const Condition condition : kConditions) {
      const Digit digit = rules.digit(removed).splits_under(condition);
      if (digit.part_counts == 0) continue;
      auto use = std::ranges::find(uses_, digit, &Use::digit);
      if (use == uses_.end()) use = uses_.insert(use, {digit, {}, {}});
      const bool repeats = !rules.finite() && removed >= rules.cycle_from;
      (repeats ? use->repeated : use->removals).push_back(removed);
      if (repeats) repeated_.resize(rules.cycle.size());
      sets_.expect(digit);
      most_removed = removed;
    }
  }
  pending_.resize(most_removed + 2);
  if (!repeated_.empty()) entering_.resize(most_removed + 2);
}

void BreakingOptions::move_to(std::span<const Value> earlier) {
  heap_ = std::ssize(earlier);
  if (const Heap first_needed = heap_ - std::ssize(pending_); next_rest_ < first_needed) skip_to(first_needed, earlier);
  for (; next_rest_ <= heap_; ++next_rest_) push(next_rest_, earlier);

  std::vector<SplitSets::Union> unions;
  for (const Use& use : uses_) {
    if (!is_searched(use)) continue;
    for (const Heap removed : use.removals) {
      if (heap_ - removed >= smallest_split_) sets_.list_unbuilt(use.digit, heap_ - removed, unions);
    }
  }
  search_.start(std::move(unions), earlier);
}

Value BreakingOptions::first_missing(Value from) {
  ValueSet& options = slot(pending_, heap_);
  do {
    from = options.first_missing(from);
  } while (search_.find(from, options));
  return from;
}

// Whether this digit's splits are searched for single values, and not built as sets. A search reads a few words where a
// union reads whole sets, but it serves only one heap. Once this is true of a digit, it stays true.
bool BreakingOptions::is_searched(const Use& use) const {
  return use.repeated.empty() && sets_.value_bound() > cost::kValuesWorthASearch * use.removals.size();
}

// Only a repeating digit can leave a rest below this one, from the coming heaps. If the splits of all those rests can
// be had at once, they need not be pushed. Otherwise nothing is skipped.
void BreakingOptions::skip_to(Heap rest, std::span<const Value> earlier) {
  const auto is_pushed = [](const Use& use) {
    return !use.repeated.empty() && (use.digit.most_parts() > 2 || use.digit.condition(2) == Condition::kAllEqual);
  };
  if (std::ranges::any_of(uses_, is_pushed)) return;
  std::vector<ValueSet> repeated(repeated_.size());
  for (const Use& use : uses_) {
    if (use.repeated.empty()) continue;
    const auto sums = sets_.pairs_by_residue(use.digit, rest, std::ssize(repeated), earlier);
    if (!sums) return;
    for (Heap residue = 0; residue < std::ssize(repeated); ++residue) {
      for (const Heap removed : use.repeated) slot(repeated, residue + removed).add((*sums)[residue]);
    }
  }
  repeated_ = std::move(repeated);
  for (ValueSet& options : entering_) options.clear();
  for (ValueSet& options : pending_) options.clear();
  next_rest_ = rest;
}

// Adds the splits of `rest` to the options of every heap that can leave that rest. It only clears a spent slot and
// forms unions, so it can be repeated after an exception.
void BreakingOptions::push(Heap rest, std::span<const Value> earlier) {
  if (rest < std::ssize(earlier)) pause_(rest);
  slot(pending_, rest + std::ssize(pending_) - 1).clear();
  for (const Use& use : uses_) {
    if (rest < smallest_split_) break;
    const ValueSet sums = sets_.splits(use.digit, rest, earlier, is_searched(use));
    for (const Heap removed : use.removals) slot(pending_, rest + removed).add(sums);
    for (const Heap removed : use.repeated) slot(entering_, rest + removed).add(sums);
  }
  if (repeated_.empty()) return;
  slot(repeated_, rest).add(slot(entering_, rest));
  slot(entering_, rest).clear();
  slot(pending_, rest).add(slot(repeated_, rest));
}

std::uint64_t BreakingOptions::bytes() const {
  return sets_.bytes() + (pending_.size() + entering_.size() + repeated_.size()) * sets_.value_bound() / 8;
}

}  // namespace grundy
