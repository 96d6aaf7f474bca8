#include "kernels/mex/propose/slot_proposer.h"

#include <cmath>
#include <utility>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/space/split_search.h"

namespace grundy {
namespace {

constexpr Heap kHeapsPerLearning = 8192;
constexpr Heap kHeapsPerSample = 600;
constexpr double kFirstHeadPartsPerSlot = 24;
constexpr double kWidening = 0.02;  // the share by which a stage grows for each heap that it drops
constexpr double kMostSlots = 2048;

}  // namespace

SlotProposer::SlotProposer(const OctalRules& rules, const RareList& rare, int threads)
    : rules_(rules),
      rare_(rare),
      dense_(rare.mask),
      threads_(threads),
      lookahead_(threads > 1 ? threads + 1 : 0),
      far_(rules, rare.mask),
      window_(rare.mask),
      blocks_(lookahead_ + 1),
      scalar_(rules, rare) {}

void SlotProposer::adapt(const Shape& shape) { typical_ = shape.typical_largest(); }

Cost SlotProposer::cost() const {
  const double heap = cost::slot_proposal(rare_.count(), std::ssize(rules_.leave_two), typical_, slot_lanes());
  const std::uint64_t terms = rare_.count() * (rules_.leave_two.size() + 1) * sizeof(SlotTerm);  // with their scores
  return {heap, cost::kBatchStart + heap * kSlotHeaps, IndexWindow::bytes_for(rare_.last()) + terms};
}

void SlotProposer::forget_terms() {
  far_.clear();
  late_.clear();
  near_.clear();
  rare_taken_ = 0;
  widths_.clear();
}

void SlotProposer::take_new_terms() {
  // Ahead of its turn, a block can read only the blocks that are done. In its turn, it finds its own heaps unknown.
  const Heap far_from = lookahead_ > 0 ? (lookahead_ + 1) * kSlotHeaps : 0;
  for (; rare_taken_ < rare_.count(); ++rare_taken_) {
    const Heap part = rare_.heaps[rare_taken_];
    const ShortValue value = rare_.values[rare_taken_];
    if (part >= far_from) far_.add_part(part, value);
    for (const Heap removed : rules_.leave_two) {
      if (part < far_from) late_.emplace_back(part + removed, dense_.of(value));
      if (part + removed >= kSlotHeaps) continue;
      near_.insert(std::ranges::upper_bound(near_, part + removed, {}, &NearTerm::distance), {part + removed, value});
    }
  }
}

// A part belongs in the head if it costs less there than in the stage that follows.
void SlotProposer::resize_head() {
  const double ratio = cost::slot_term(widths_[1], slot_lanes()) * static_cast<double>(rules_.leave_two.size()) /
                       far_.head_part_cycles(widths_[0]);
  if (ratio > 0.9 && !far_.stages().front().empty()) {
    head_parts_ *= TermStages::kGrowth;
    widths_.erase(widths_.begin() + 1);
  } else if (ratio < 0.45 && head_parts_ > 16) {
    head_parts_ /= TermStages::kGrowth;
    widths_.insert(widths_.begin() + 1, std::min(2 * widths_[1], widths_[0]));
  }
}

void SlotProposer::learn(HistoryView history, Heap end) {
  const bool first_time = widths_.empty();
  const Heap since =
      std::min(first_time ? 2 * kHeapsPerLearning : std::abs(end - learnt_at_), (end - history.oldest_recent()) / 2);
  if (!first_time && since < std::min(kHeapsPerLearning, end / 4)) return;
  const Heap samples = first_time ? since / 80 : since / kHeapsPerSample;
  if (first_time) {
    const Value groups = dense_.of(typical_) / 8 + 1;
    widths_.assign(1, groups);
    head_parts_ = kFirstHeadPartsPerSlot * widths_[0];
  } else {
    resize_head();
  }
  far_.learn(history, {end - since, end}, samples, threads_);
  far_.arrange(head_parts_);
  learnt_at_ = end;
  while (widths_.size() <= far_.stages().size()) widths_.push_back(std::max(0.6 * widths_.back(), 4.0));
  widths_.resize(far_.stages().size() + 1);
}

Proposer::Schedule SlotProposer::start(HistoryView history, Range heaps, Value largest) {
  if (std::exchange(terms_unfinished_, true)) forget_terms();
  take_new_terms();
  learn(history, heaps.first);
  terms_unfinished_ = false;
  window_.cover(history, heaps.first - rare_.last() - rules_.leave_two.back(), heaps.first, heaps.end + 2 * kSlotHeaps);
  first_ = heaps.first;
  blocks_done_ = 0;
  bound_ = std::bit_ceil(largest + 1);
  for (Block& block : blocks_) set_widths(block);
  return {first_, far_.block_heaps(), 1, lookahead_};
}

void SlotProposer::set_widths(Block& block) const { block.widths.assign(widths_.begin(), widths_.end()); }

void SlotProposer::prepare(HistoryView /*history*/, std::int64_t number, int /*task*/) {
  Block& block = block_at(number);
  const IndexBytes bytes = window_.at(first_ + number * far_.block_heaps());
  block.slots.resize(block.widths[0]);
  block.dropped.resize(far_.stages().size());
  far_.mark_head(bytes, block.slots);

  std::span<Slot> slots = block.slots;
  for (std::size_t stage = 0; stage < far_.stages().size(); ++stage) {
    const std::size_t width = block.widths[stage + 1];
    if (width < slots.size()) {
      close_up(slots);
      block.dropped[stage] = slots[width];
      slots = slots.first(width);
    } else {
      std::ranges::fill(block.dropped[stage].marks, kFullGroup);
    }
    mark_slots(far_.stages()[stage], bytes, slots, block.slots.size() > kPageGroups);
  }
  block.kept = slots.size();
}

// The lowest value in the lane's slots that no move within the block reaches either.
std::optional<Value> SlotProposer::first_free(HistoryView history, const Block& block, Heap heap, Heap lane) const {
  const ShortValue* const own = history.at(heap);
  for (const Slot& slot : std::span(block.slots).first(block.kept)) {
    for (unsigned open = slot.marks[lane] ^ kFullGroup; open != 0; open &= open - 1) {
      const Value value = dense_.common_value(heap, slot.first_index(lane) + std::countr_zero(open));
      bool reached = false;
      for_each_unsplit_option(rules_, history, heap, [&](ShortValue option) { reached |= option == value; });
      for (auto term = near_.begin(); term != near_.end() && term->distance <= lane; ++term) {
        reached |= Value(own[-term->distance] ^ term->value) == value;
      }
      if (!reached) return value;
    }
  }
  return std::nullopt;
}

void SlotProposer::propose_block(HistoryView history) {
  Block& block = block_at(blocks_done_);
  const Heap first = first_ + blocks_done_ * far_.block_heaps();
  const std::span slots = std::span(block.slots).first(block.kept);
  mark_slots(late_, window_.at(first), slots, block.slots.size() > kPageGroups);
  close_up(slots);
  for (Heap lane = 0; lane < far_.block_heaps(); ++lane) {
    const Heap heap = first + lane;
    if (const std::optional<Value> value = first_free(history, block, heap, lane)) {
      history[heap] = static_cast<ShortValue>(*value);
      bound_ = std::max(bound_, std::bit_ceil(*value + 1));
    } else {
      scalar_.write_proposal(history, heap, bound_);
      widen_for(block, lane, dense_.of(history[heap]));
      ++scalar_heaps_;
    }
  }
  window_.extend(history, first + far_.block_heaps());
  narrow();
  set_widths(block);
  ++blocks_done_;
}

void SlotProposer::widen_for(const Block& block, Heap lane, Value index) {
  const auto stage = std::ranges::find_if(block.dropped, [&](const Slot& dropped) {
    return dropped.marks[lane] != kFullGroup && dropped.first_index(lane) <= index;
  });
  const bool past_head = index >= 8 * block.slots.size() || stage == block.dropped.end();
  double& width = widths_[past_head ? 0 : stage - block.dropped.begin() + 1];
  width = std::min(width * (1 + kWidening), kMostSlots);
}

// At this pace a stage keeps its width when the heaps that it drops cost as much as the upper half of its slots.
void SlotProposer::narrow() {
  const double scalar = cost::kUnslottedTerm * (rare_.count() * std::ssize(rules_.leave_two) + 200.0);
  for (std::size_t stage = 0; stage < widths_.size(); ++stage) {
    double& width = widths_[stage];
    const auto cycles = [&](double slots) {
      const auto terms = static_cast<double>(stage == 0 ? 0 : far_.stages()[stage - 1].size());
      return (stage == 0 ? far_.head_cycles(slots) : 0) + (terms + 20) * cost::slot_term(slots, slot_lanes());
    };
    const double at_stake = kSlotHeaps * (cycles(width) - cycles(width / 2));
    width = std::max(width / (1 + kWidening * at_stake / scalar), 1.0);
  }
}

}  // namespace grundy
