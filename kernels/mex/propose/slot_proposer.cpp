#include "kernels/mex/propose/slot_proposer.h"

#include <cmath>
#include <utility>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/slots/late_terms.h"
#include "kernels/mex/slots/near_terms.h"
#include "kernels/mex/space/common_values.h"
#include "kernels/mex/space/split_search.h"
#include "kernels/support/packing.h"

namespace grundy {
namespace {

constexpr Heap kHeapsPerLearning = 8192;
// Learning samples one heap in so many at first, and one in eight times as many once the order has settled.
constexpr Heap kHeapsPerSample = 600;
constexpr Heap kHeapsToSettle = 400'000;
constexpr double kFirstHeadPartsPerGroup = 24;
constexpr double kMostSlots = 2048;
constexpr int kBlocksPerShrinking = 16;
constexpr int kFewThreads = 4;
constexpr int kLevelRatio = 4;  // between the lookaheads of one level and the next

// A team of a few threads has only the first level, and leaves all nearer terms to the proposing thread.
std::vector<Proposer::Level> slot_levels(const Share& share) {
  std::vector<Proposer::Level> levels{{1, SlotProposer::blocks_ahead(share) - 1}};
  while (share.threads > kFewThreads && levels.back().lookahead > 1) {
    levels.push_back({1, std::max(levels.back().lookahead / kLevelRatio, 1)});
  }
  return levels;
}

// The nearest term that a level can take: its sources must lie in blocks that are already proposed.
Heap least_distance(Proposer::Level level) { return (level.lookahead + 1) * kSlotHeaps; }

}  // namespace

int SlotProposer::blocks_ahead(const Share& share) {
  constexpr int kLeastInRound = 16;  // so that the ranks' times even out between two exchanges
  if (share.peers != nullptr) return static_cast<int>(round_up(kLeastInRound, share.members));
  return share.threads > 1 ? share.threads + 2 : 1;
}

SlotProposer::SlotProposer(const OctalRules& rules, const RareList& rare, const Share& share)
    : rules_(rules),
      rare_(rare),
      dense_(rare.mask),
      share_(share),
      levels_(slot_levels(share)),
      far_(rules, rare.mask),
      window_(rare.mask, share.threads),
      blocks_(blocks_ahead(share)),
      scalar_(rules, rare) {}

void SlotProposer::adapt(const Shape& shape) { typical_ = shape.typical_largest(); }

Cost SlotProposer::cost() const {
  const Heap digits = std::ssize(rules_.leave_two);
  const double heap = cost::slot_proposal(rare_.count(), digits, typical_, slot_lanes());
  const std::uint64_t terms = rare_.count() * (digits + 1) * sizeof(HeadTerm);  // at most, with their scores
  return {.heap = heap,
          .rare_heap = cost::kBatchStart + heap * kSlotHeaps,
          .bytes = IndexWindow::bytes_for(rare_.last_early()) + terms,
          .serial = cost::serial_slots(rare_.count_below(kSlotHeaps) * digits, slot_lanes())};
}

void SlotProposer::forget_terms() {
  far_.clear();
  later_.assign(levels_.size(), {});
  near_.clear();
  rare_taken_ = 0;
  widths_.clear();
  for (const Heap removed : rules_.leave_one) {
    if (rare_.mask.swaps_over(removed)) {
      last_swapping_ = removed;
    } else {
      add_term(removed, 0);
    }
  }
}

// Adds a term that is not far to the first of the later levels that can take it, or else to the proposing thread's.
void SlotProposer::add_term(Heap distance, Value index) {
  const auto level =
      std::find_if(levels_.begin() + 1, levels_.end(), [&](Level each) { return distance >= least_distance(each); });
  (distance < kSlotHeaps ? near_ : later_[level - levels_.begin() - 1]).emplace_back(distance, index);
}

void SlotProposer::take_new_terms() {
  const Heap far_from = least_distance(levels_.front());
  assert(rare_.late_from >= far_from);
  for (; rare_taken_ < rare_.early_count(); ++rare_taken_) {
    const Heap part = rare_.heaps[rare_taken_];
    const ShortValue value = rare_.values[rare_taken_];
    if (part >= far_from) {
      far_.add_part(part, value);
    } else {
      for (const Heap removed : rules_.leave_two) add_term(part + removed, dense_.of(value));
    }
  }
}

// A part belongs in the head if it costs less there than in the stage that follows.
void SlotProposer::resize_head() {
  const auto parts = static_cast<double>(std::max<Heap>(far_.part_count(0), 1));
  const double ratio = cycles_at(1, widths_[1]) / parts / far_.head_part_cycles(widths_[0]);
  if (ratio > 0.9 && far_.part_count(0) > 0) {
    head_parts_ *= TermStages::kGrowth;
    widths_.erase(widths_.begin() + 1);
  } else if (ratio < 0.45 && head_parts_ > 16) {
    head_parts_ /= TermStages::kGrowth;
    widths_.insert(widths_.begin() + 1, 2 * widths_[1]);
  }
}

void SlotProposer::learn(HistoryView history, Heap end) {
  const bool first_time = widths_.empty();
  const Heap since =
      std::min(first_time ? 2 * kHeapsPerLearning : std::abs(end - learnt_at_), (end - history.oldest_recent()) / 2);
  if (!first_time && since < std::min(kHeapsPerLearning * share_.threads, end / 4)) return;
  const Heap samples =
      first_time ? since / 80 : since / (kHeapsPerSample * std::clamp<Heap>(heaps_learnt_ / kHeapsToSettle, 1, 8));
  if (first_time) {
    const Value groups = dense_.of(typical_) / 8 + 1;
    widths_.assign(1, groups);
    head_parts_ = kFirstHeadPartsPerGroup * widths_[0];
  } else {
    resize_head();
  }
  far_.learn(history, {end - since, end}, samples, share_.threads);
  far_.arrange(head_parts_);
  learnt_at_ = end;
  heaps_learnt_ += since;
  const std::size_t stages = stage_count();
  while (widths_.size() <= stages) widths_.push_back(0.5 * widths_.back() + 8);
  widths_.resize(stages + 1);
}

Proposer::Schedule SlotProposer::start(HistoryView history, Range heaps, Value largest) {
  if (!std::exchange(terms_stand_, false)) forget_terms();
  take_new_terms();
  learn(history, heaps.first);
  terms_stand_ = true;
  window_.forget_from(std::exchange(end_, heaps.end));  // another kernel may have found other values past it
  window_.cover(history, heaps.first - rare_.last_early() - rules_.last_digit, heaps.first, heaps.end + 2 * kSlotHeaps);
  first_ = heaps.first;
  blocks_done_ = 0;
  bound_ = std::bit_ceil(largest + 1);
  note_bound();
  most_narrow_indices_ = has_rare_sources({first_, end_ + kSlotHeaps}) ? 128 : 256;
  for (Block& block : blocks_) give_widths(block);
  return {first_, far_.block_heaps(), levels_};
}

void SlotProposer::give_widths(Block& block) const {
  block.widths.assign(widths_.begin(), widths_.end());
  block.widths[0] = round_up(block.widths[0], 2);  // a row has two groups
  for (std::size_t stage = 0; stage < far_.stage_count(); ++stage) {
    block.widths[stage + 1] = far_.fitted_width(stage, block.widths[stage + 1], is_narrow());
  }
}

void SlotProposer::note_bound() {
  const Value indices = dense_.of(bound_ - 1) + 1;
  if (indices != indices_.load(std::memory_order_relaxed)) indices_.store(indices, std::memory_order_relaxed);
}

// Heaps before 1 count as rare.
bool SlotProposer::has_rare_sources(Range heaps) const {
  const auto has_rare = [&](Heap nearest_part, Heap furthest_part) {
    const Heap first = heaps.first - furthest_part - rules_.last_digit;
    return first < 1 || rare_.count_below(first) < rare_.count_below(heaps.end - nearest_part);
  };
  const auto late = std::span(rare_.heaps).subspan(rare_.early_count());
  return has_rare(0, rare_.last_early()) || std::ranges::any_of(late, [&](Heap part) { return has_rare(part, part); });
}

// The cycles for one heap, if widths_[number] were `width`.
double SlotProposer::cycles_at(std::size_t number, double width) const {
  if (number == 0) return far_.head_cycles(width) + cost::stage(0, width, slot_lanes(), is_narrow());
  if (number <= far_.stage_count()) return far_.stage_cycles(number - 1, width, is_narrow());
  return cost::stage(later_[number - 1 - far_.stage_count()].size(), width, slot_lanes(), is_narrow());
}

void SlotProposer::mark_stage(HistoryView history, std::int64_t number, std::size_t stage) {
  Block& block = block_at(number);
  const std::size_t width = block.widths[stage + 1];
  if (width < block.slots.size()) {
    if (stage > 0) sort_slots(block.slots, width + 1, block.indexed.narrow);
    block.dropped[stage] = block.slots[width];
    block.slots.resize(width);
  } else {
    std::ranges::fill(block.dropped[stage].whole, Slot::kEmpty);
  }
  const auto mark = [&](std::span<const SlotTerm> terms, IndexBytes bytes) {
    mark_slots(terms, bytes, block.slots, block.indexed.narrow);
  };
  if (stage >= far_.stage_count()) return mark(later_[stage - far_.stage_count()], block.indexed.bytes);
  far_.mark_stage(block.indexed, stage, block.slots);
  if (stage + 1 == far_.stage_count() && rare_.has_late()) {
    mark_late_terms(rules_, rare_, history, first_ + number * far_.block_heaps(), mark);
  }
}

void SlotProposer::prepare(HistoryView history, std::int64_t number, int level, int /*task*/) {
  Block& block = block_at(number);
  if (level > 0) {
    mark_stage(history, number, far_.stage_count() + level - 1);
  } else {
    history[first_ + number * far_.block_heaps()] = 0;  // so that this thread takes the fault of a new page
    const Value indices = std::max<Value>(indices_.load(std::memory_order_relaxed), 8 * block.widths[0]);
    block.indexed = {bytes_of(number), indices, indices <= most_narrow_indices_};
    block.own = true;
    block.slots.resize(block.widths[1] + 1);
    block.dropped.resize(block.widths.size() - 1);
    far_.mark_head(block.indexed, block.widths[0], block.slots);
    for (std::size_t stage = 0; stage < far_.stage_count(); ++stage) mark_stage(history, number, stage);
  }
  if (level + 1 == std::ssize(levels_)) sort_slots(block.slots, block.slots.size(), block.indexed.narrow);
}

void SlotProposer::put_block(std::int64_t number, std::string& message) {
  const Block& block = block_at(number);
  put_field(message, block.indexed.narrow);
  put_field(message, block.slots.size());
  put_fields(message, std::span(block.slots));
}

void SlotProposer::take_block(std::int64_t number, std::string_view& message) {
  Block& block = block_at(number);
  std::size_t count = 0;
  block.indexed.bytes = bytes_of(number);
  take_field(message, block.indexed.narrow);
  take_field(message, count);
  block.slots.resize(count);
  take_fields(message, std::span(block.slots));
  block.dropped.resize(block.widths.size() - 1);
  block.own = false;
}

// Gives the lanes their proposals, and returns the first lane whose slots are all empty, or the end. Most lanes need
// only their first few slots, so more are taken only on demand. `marked` counts the slots on which the proposing
// thread's terms from earlier blocks have been tried.
Heap SlotProposer::settle(Block& block, IndexBytes bytes, Range lanes, std::size_t& marked) const {
  constexpr std::size_t kFirstSlots = 3;
  for (std::size_t width = std::max(marked, kFirstSlots);; width *= 2) {
    const std::span slots = std::span(block.slots).first(std::min(width, block.slots.size()));
    mark_slots(later_.back(), bytes, slots.subspan(marked), block.indexed.narrow);
    marked = slots.size();
    lanes.first = settle_lanes(near_, bytes, slots, block.indexed.narrow, lanes);
    if (lanes.size() == 0 || marked == block.slots.size()) return lanes.first;
  }
}

void SlotProposer::propose_block(HistoryView history) {
  Block& block = block_at(blocks_done_);
  const IndexBytes bytes = bytes_of(blocks_done_);
  const bool narrow = block.indexed.narrow;
  const Heap count = far_.block_heaps();
  const Heap first = first_ + blocks_done_ * count;
  std::size_t marked = 0;
  for (Heap lane = 0; lane < count; ++lane) {
    // The values may have outgrown a narrow block since it was marked.
    const bool holds = first + lane > rare_.last() + last_swapping_ && (!narrow || is_narrow());
    const Heap end = holds ? settle(block, bytes, {lane, count}, marked) : lane;
    const std::span values(history.at(first + lane), end - lane);
    narrow ? values_of_bytes(dense_, bytes.low + lane, first + lane, values)
           : values_of_shorts(dense_, bytes.whole + lane, first + lane, values);
    bound_ = std::max(bound_, std::bit_ceil(largest_of(values.data(), end - lane) + 1U));
    note_bound();
    if ((lane = end) == count) break;
    scalar_.write_proposal(history, first + lane, bound_);
    note_bound();
    write_index_bytes(dense_, {history.at(first + lane), 1}, first + lane, bytes + lane);
    if (block.own && holds) widen_for(block, lane, dense_.of(history[first + lane]));
    ++scalar_heaps_;
  }
  window_.extend(history, first + count);
  if (block.own && ++blocks_since_shrinking_ == kBlocksPerShrinking) shrink();
  give_widths(block);
  ++blocks_done_;
}

// The share by which a stage grows each time that it drops a heap's value. It falls as such heaps add up: once the
// widths are about right, a burst of high values should move them little.
double SlotProposer::pace() const { return 0.002 + 0.03 / (1 + static_cast<double>(scalar_heaps_) / 200); }

void SlotProposer::widen_for(const Block& block, Heap lane, Value index) {
  const auto stage = std::ranges::find_if(
      block.dropped, [&](const Slot& dropped) { return dropped.index(lane, block.indexed.narrow) <= index; });
  const bool past_head = index >= 8 * block.widths[0] || stage == block.dropped.end();
  const std::size_t number = past_head ? 0 : stage - block.dropped.begin() + 1;
  double& width = widths_[number];
  // The blocks that are under way still have the old width, and may all drop values before the new one is tried.
  // Without a bound they would widen the stage far more than it needs.
  const double most = std::min<double>(past_head ? (indices_ + 7) / 8 : 2 * block.widths[number] + 1, kMostSlots);
  width = std::max(width, std::min(width * (1 + pace()), most));
}

// Shrinks every stage a little, against the widening by `widen_for`. The two balance when the heaps that a stage sends
// to the scalar method cost as much as halving its width would save. In a large team such a heap is priced higher,
// since all threads wait for it, and so the stages stay wider.
void SlotProposer::shrink() {
  const double serial = share_.members <= kFewThreads ? (share_.peers != nullptr ? share_.members : 1)
                                                      : std::min(4 * share_.members, 256);
  const double scalar = serial * cost::kUnslottedTerm * (rare_.count() * std::ssize(rules_.leave_two) + 200.0);
  for (std::size_t stage = 0; stage < widths_.size(); ++stage) {
    double& width = widths_[stage];
    const double at_stake = kBlocksPerShrinking * kSlotHeaps * (cycles_at(stage, width) - cycles_at(stage, width / 2));
    width = std::max(width / (1 + pace() * at_stake / scalar), 1.0);
  }
  blocks_since_shrinking_ = 0;
}

}  // namespace grundy
