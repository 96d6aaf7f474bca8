#include "kernels/sequence/prover.h"

#include "kernels/mex/cost_model.h"
#include "kernels/mex/propose/cheapest_proposer.h"
#include "kernels/sequence/history_policy.h"
#include "kernels/sequence/team_size.h"

namespace grundy {
namespace {

constexpr Heap kFirstBatch = Heap{1} << 14;
constexpr Heap kLongestBatch = Heap{1} << 22;
constexpr Heap kHeapsPerAdapting = 4096;
constexpr Heap kLongestSample = Heap{1} << 20;

}  // namespace

Prover::Prover(const OctalRules& rules, const RareList& rare, const Settings& settings, Followers* followers)
    : rules_(rules),
      rare_(rare),
      settings_(settings),
      followers_(followers),
      threads_(crew_size(settings)),
      proposer_(make_proposer(rules, rare, threads_)),
      witnesser_(rules, rare.mask, threads_),
      batch_heaps_(kFirstBatch) {}

Heap Prover::gap(Heap size) const {
  constexpr Heap kRecent = 8;
  const Heap earlier = rare_.count() < kRecent ? 0 : rare_.heaps[rare_.count() - kRecent];
  return std::max((size - earlier) / kRecent, size - rare_.last());
}

// A rare heap changes the spread of the values after it, so the sample starts after the last one where it can.
Heap Prover::sample(Heap size) const {
  return std::min(size / 2, std::clamp(size - rare_.last(), kLongestSample / 8, kLongestSample));
}

// The cost of proposing and witnessing together. Each rare heap adds a search of all its splits.
Cost Prover::cost_with(const Proposer& proposer) const {
  const Heap splits = adapted_at_.value_or(0) / 2 * std::ssize(rules_.leave_two);
  Cost both = proposer.cost();
  both.heap += witnesser_.cost().heap;
  both.rare_heap += witnesser_.cost().rare_heap + cost::kDeepSplit * static_cast<double>(splits);
  return both;
}

void Prover::adapt(const History& history, std::uint64_t spare_bytes) {
  const Heap size = history.size();
  if (adapted_at_ && size < *adapted_at_ + std::min(kHeapsPerAdapting, size / 8) && bytes() <= spare_bytes) return;
  const Shape shape{.recent = history.newest(sample(size)),
                    .gap = gap(size),
                    .spare_bytes = spare_bytes,
                    .forced = settings_.thresholds.rung,
                    .threads = crew_size(settings_)};
  proposer_->adapt(shape);
  witnesser_.adapt(shape, size);
  adapted_at_ = size;
  if (settings_.fit_threads && refit_threads(threads_, cost_with(*proposer_), shape)) {
    proposer_ = make_proposer(rules_, rare_, threads_);
    proposer_->adapt(shape);
  }
  cycles_ = cost_with(*proposer_).each(shape.gap, threads_);
  if (followers_ != nullptr) choose_ranks(shape);
}

void Prover::choose_ranks(const Shape& shape) {
  SlotProposer slots(rules_, rare_, {});
  slots.adapt(shape);
  const double cycles = shared_slots(rare_, cost_with(slots), shape.gap, followers_->share());
  const bool pays = cycles * cost::kSharingMargin * (shared() ? cost::kRungInUse : 1) < cycles_;
  const bool fits = proposer_->cost().bytes + slots.cost().bytes <= shape.spare_bytes;
  if (!fits || rare_.has_late() || !(pays || settings_.thresholds.always_share)) return stop_sharing();
  cycles_ = cycles;
  shared_bytes_ = slots.cost().bytes;
}

void Prover::stop_sharing() {
  if (std::exchange(shared_bytes_, std::nullopt)) followers_->drop_tables();
}

Heap Prover::start(const History& history, Heap visible) {
  visible_ = visible;
  if (!shared()) witnesser_.start(history.view(), history.size(), visible);
  return batch_heaps_;
}

Witnessed Prover::prove(History& history, Heap end, Value largest, JobQueue& side_jobs) {
  const Heap first = history.size();
  if (shared()) {
    withdraw();
    const Order order{end,        largest,       rare_.mask, rare_.last(),
                      gap(first), sample(first), visible_,   settings_.thresholds.rung};
    return followers_->order(order, history, side_jobs);
  }
  const Heap section = witnesser_.section_for(end - first, gap(first), threads_);
  return prove_batch({history.view(), {first, end}, largest, {threads_}}, *proposer_, witnesser_, section, side_jobs);
}

// Batches start short and double while they stay cheap: in some games a rare heap makes witnesses far deeper.
void Prover::note_batch(const History& history, Range heaps, const Witnessed& result) {
  if (!shared()) witnesser_.note_batch(history.view(), heaps.first, result);
  const double searching =
      result.search_cycles / static_cast<double>(std::max<Heap>(result.proved_end - heaps.first, 1));
  const int members = shared() ? followers_->share().members : threads_;
  const double each = cycles_ + searching / members;
  const Heap next = result.proved_end < heaps.end ? kFirstBatch * (members / 4 + 1) : 2 * batch_heaps_;
  batch_heaps_ = std::clamp(static_cast<Heap>(cost::kBatch / each), kShortestBatch, std::min(next, kLongestBatch));
}

}  // namespace grundy
