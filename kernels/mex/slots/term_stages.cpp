#include "kernels/mex/slots/term_stages.h"

#include <cmath>
#include <numeric>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/slots/slot_tables.h"
#include "kernels/mex/space/split_search.h"
#include "kernels/support/crew.h"

namespace grundy {
namespace {

constexpr Heap kMostLanesForSharing = 16;
constexpr double kSamplesToHalveAScore = 4000;

}  // namespace

TermStages::TermStages(const OctalRules& rules, const Mask& mask)
    : rules_(rules), dense_(mask), removals_(rules.leave_two), shifts_{0} {
  const Heap last = rules.leave_two.back();
  if (last - rules.leave_two.front() > kMostLanesForSharing) return;
  removals_ = {last};
  shifts_.clear();
  for (const Heap removed : rules.leave_two) shifts_.push_back(last - removed);
}

template <class Term>
void TermStages::add_terms(std::vector<Term>& terms, Heap i) const {
  for (const Heap removed : removals_) terms.emplace_back(parts_[i] + removed, dense_.of(values_[i]));
}

void TermStages::clear() {
  parts_.clear();
  values_.clear();
  scores_.clear();
  head_.clear();
  stages_.assign(1, {});
}

void TermStages::add_part(Heap part, ShortValue value) {
  parts_.push_back(part);
  values_.push_back(value);
  scores_.push_back(0);
  add_terms(stages_.back(), part_count() - 1);
}

// Scores the parts on one heap. If m terms reach a common value below the heap's own, each of them earns 1 / m^2.
void TermStages::score_on(HistoryView history, Heap heap, std::span<float> scores) const {
  thread_local std::vector<ShortValue> options;
  thread_local std::vector<std::uint32_t> counts;
  thread_local std::vector<float> credits;
  const ShortValue value = history[heap];
  const Heap in_view = heap - rules_.leave_two.back() - history.oldest_recent();
  const Heap count = std::ranges::lower_bound(parts_, in_view) - parts_.begin();
  if (count == 0) return;  // the rest of the heap may be out of view too
  options.resize(count * rules_.leave_two.size());
  ShortValue* option = options.data();
  for (const Heap removed : rules_.leave_two) {
    const ShortValue* const rest = history.at(heap - removed);
    for (Heap i = 0; i < count; ++i) *option++ = values_[i] ^ rest[-parts_[i]];
  }
  counts.assign(std::max(value, largest_of(options.data(), std::ssize(options))) + std::size_t{1}, 0);
  for (const ShortValue each : options) ++counts[each];
  credits.assign(counts.size(), 0);
  for (Value each = 0; each < value; ++each) {
    const auto terms = static_cast<float>(counts[each]);
    if (terms > 0 && dense_.mask().is_common(heap, each)) credits[each] = 1 / (terms * terms);
  }
  for (auto each = options.begin(); each != options.end(); each += count) {
    for (Heap i = 0; i < count; ++i) scores[i] += credits[each[i]];
  }
}

void TermStages::learn(HistoryView history, Range heaps, Heap samples, int threads) {
  constexpr Heap kScatter = 2'654'435'761;  // a prime, so that no period of the sequence matches the sample's
  samples = std::min(samples, heaps.size());
  std::vector<std::vector<float>> gains(std::min<Heap>(threads, (samples + 15) / 16));
  parallel_for(threads, std::ssize(gains), [&](std::int64_t member) {
    gains[member].resize(parts_.size());
    for (Heap i = member; i < samples; i += std::ssize(gains)) {
      score_on(history, heaps.first + (i * kScatter + heaps.end) % heaps.size(), gains[member]);
    }
  });
  const auto kept = static_cast<float>(std::exp2(-static_cast<double>(samples) / kSamplesToHalveAScore));
  for (float& score : scores_) score = score < 1e-20F ? 0 : kept * score;  // never denormal
  for (const std::vector<float>& gain : gains) std::ranges::transform(scores_, gain, scores_.begin(), std::plus());
}

void TermStages::arrange(double head_parts) {
  std::vector<std::int32_t> order(parts_.size());
  std::iota(order.begin(), order.end(), 0);
  const auto better = [&](std::int32_t a, std::int32_t b) { return std::tie(scores_[b], a) < std::tie(scores_[a], b); };
  std::vector<Heap> ends{0};
  for (double end = head_parts; ends.back() < part_count(); end *= kGrowth) {
    ends.push_back(1.2 * end < part_count() ? static_cast<Heap>(end) : part_count());
  }

  // The stages are split off from the worst one on, so that each selection works on a shorter range than the last.
  std::vector<std::uint8_t> stage_of(parts_.size());
  for (std::size_t stage = ends.size() - 1; stage-- > 1;) {
    std::nth_element(order.begin(), order.begin() + ends[stage], order.begin() + ends[stage + 1], better);
    for (Heap place = ends[stage]; place < ends[stage + 1]; ++place) stage_of[order[place]] = stage;
  }
  head_.clear();
  stages_.assign(std::max<std::size_t>(ends.size(), 3) - 2, {});
  for (Heap i = 0; i < part_count(); ++i) {
    if (stage_of[i] == 0) add_terms(head_, i);
    if (stage_of[i] > 0) add_terms(stages_[stage_of[i] - 1], i);
  }
}

double TermStages::head_part_cycles(double groups) const {
  return cost::head_term(groups, slot_lanes()) * static_cast<double>(removals_.size());
}

double TermStages::stage_cycles(std::size_t stage, double slots, bool narrow) const {
  return cost::stage(std::ssize(stages_[stage]), slots * static_cast<double>(shifts_.size()), slot_lanes(), narrow);
}

bool TermStages::looks_up(std::size_t stage, std::size_t slots, bool narrow) const {
  const Heap terms = std::ssize(stages_[stage]);
  const std::size_t tried = slots * shifts_.size();
  return !narrow && cost::slot_tables(terms, round_up(tried, kSlotsInTable), slot_lanes()) <
                        terms * cost::slot_term(tried, slot_lanes(), false);
}

std::size_t TermStages::fitted_width(std::size_t stage, std::size_t slots, bool narrow) const {
  return looks_up(stage, slots, narrow) ? round_up(slots * shifts_.size(), kSlotsInTable) / shifts_.size() : slots;
}

void TermStages::mark_head(const IndexedBlock& block, std::size_t groups, std::span<Slot> slots) const {
  thread_local std::vector<Group> storage;
  storage.resize(std::max(storage.size(), groups + 1));
  const std::span marks(storage.data(), groups);
  if (block.indices > IndexBytes::kIndicesInRows || cost::head_scatters(groups, slot_lanes())) {
    scatter_marks(head_, block.bytes, marks);
  } else {
    mark_rows(head_, block.bytes, marks, block.narrow);
  }
  if (shifts_.size() > 1) share_marks(shifts_, marks);
  fill_slots(marks, slots, block.narrow);
}

void TermStages::mark_stage(const IndexedBlock& block, std::size_t stage, std::span<Slot> slots) const {
  if (stages_[stage].empty()) return;
  const auto mark = [&](std::span<Slot> tried) {
    looks_up(stage, slots.size(), block.narrow) ? look_up_slots(stages_[stage], block.bytes, tried, block.indices)
                                                : mark_slots(stages_[stage], block.bytes, tried, block.narrow);
  };
  if (shifts_.size() == 1) return mark(slots);
  thread_local std::vector<Slot> shifted;
  shifted.resize(slots.size() * shifts_.size() + 1);
  const std::span copies = std::span(shifted).first(shifted.size() - 1);
  shift_slots(slots, shifts_, copies, block.narrow);
  mark(copies);
  join_slots(copies, shifts_, slots, block.narrow);
}

}  // namespace grundy
