// The tuned engine's forecast of its own work.
#include "kernels/mex/cost_model.h"
#include "kernels/mex/slots/slots.h"
#include "kernels/sequence/octal_engine.h"
#include "kernels/sequence/team_size.h"

namespace grundy {
namespace {

// For a game without a sparse space, the calming course assumes that heaps stop getting dearer once the run is so many
// times as long as now.
constexpr Heap kSlowingRatio = 4;

constexpr Heap kLongestNeed = kMaxHeap / 8;  // keeps multiples of a length from overflowing

}  // namespace

bool OctalEngine::settled() const { return rare_ && can_propose(rare_->mask) && rare_->last() < history_.size() / 4; }

Cost OctalEngine::proving_at(Heap heap, const RareTrend& trend) const {
  const Heap size = history_.size();
  const double growth = (trend.count + 1) / (rare_->count() + 1.0);
  Cost proving = proving_.value();
  proving.heap *= growth;
  proving.rare_heap *= trend.density > 0 ? static_cast<double>(heap) / static_cast<double>(size) : 0;
  if (settled()) return proving;

  // The prover's present kernel may be the cheapest only because rare heaps are frequent. So the forecast takes no more
  // than slots and stencils would cost.
  const Heap digits = std::ssize(rules_.leave_two);
  const auto largest = static_cast<Value>(std::min<double>(largest_ * growth, settings_.thresholds.tuned_values));
  const auto count = std::min(static_cast<Heap>(std::min<double>(trend.count, kLongestNeed)), kLongestNeed / digits);
  proving.heap =
      std::min(proving.heap, cost::slot_proposal(count, digits, largest, slot_lanes()) + cost::stencils(largest, size));
  proving.serial = std::min(proving.serial, cost::serial_slots(rare_->count_below(kSlotHeaps) * digits, slot_lanes()));
  return proving;
}

Load OctalEngine::load_at(Heap heap, int threads, Course course) const {
  const Heap size = history_.size();
  const bool sparse = rare_ && proving_;
  const Heap scanned =
      !sparse && course == Course::kCalming && heap / kSlowingRatio > size ? kSlowingRatio * size : heap;

  Load load{.different_values = largest_ + 1.0, .useful_threads = BlockScanner::busy_members(scanned, kMaxThreads)};
  // The scan's whole cost is scaled by the heap. Part of it depends on the largest value instead, but that grows too.
  load.cycles =
      scan_cycles() * static_cast<double>(scanned) / static_cast<double>(size) / std::min(threads, load.useful_threads);
  Heap last_rare = scanned;
  double table_bytes = 0;
  if (sparse) {
    const RareTrend trend = rare_trend(*rare_, size, heap, course);
    const Heap gap = static_cast<Heap>(1 / std::max(trend.density, 1.0 / kMaxHeap));
    Cost proving = proving_at(heap, trend);
    const int useful = useful_threads(proving, gap);
    proving.heap += cost::kSinks;
    const double cycles = proving.each(gap, threads);
    if (settled() || !history_.whole() || cycles < load.cycles) {
      load.cycles = cycles;
      load.useful_threads = useful;
    }
    last_rare = trend.last;
    table_bytes = proving.bytes * (last_rare + 1.0) / (rare_->last() + 1.0);
  }

  const Heap reach = history_needed(rules_, std::min(last_rare, kLongestNeed));
  const bool late = sparse && rare_->has_late() && last_rare == rare_->last();
  HistoryNeed need{late ? history_needed(rules_, rare_->last_early()) : reach, deepest_witness_};
  if (late) need.deepest = std::min(need.deepest, settings_.thresholds.late_from);
  if (late && !spills()) need.window = SequenceState::with_margin(reach);
  const Heap held = policy_.most_held(need, heap);
  const auto spare_bytes = static_cast<double>(
      policy_.spare_bytes({.least = need.least, .window = need.window}, std::min(heap, kLongestNeed)));
  load.bytes = static_cast<double>(held) * sizeof(ShortValue) + (table_bytes <= spare_bytes ? table_bytes : 0);
  if (settings_.memory_bytes > 0 && held <= policy_.capacity())
    load.bytes = std::min<double>(load.bytes, settings_.memory_bytes);
  load.heaps_to_resume = static_cast<double>(
      held == heap
          ? heap
          : std::min(heap, 2 * std::max(late ? SequenceState::with_margin(reach) : reach, policy_.length(need))));
  return load;
}

}  // namespace grundy
