#include "kernels/mex/propose/cheapest_proposer.h"

#include "kernels/mex/cost_model.h"
#include "kernels/mex/propose/plane_proposer.h"
#include "kernels/mex/propose/slot_proposer.h"

namespace grundy {
namespace {

static_assert(kPlaneHeaps <= Proposer::kMostOverrun);

// Byte planes, which are built again whenever their plan or their terms change. A rare heap is therefore costly,
// and planes are chosen only once rare heaps have thinned out.
class PlannedPlanes : public Proposer {
 public:
  PlannedPlanes(const OctalRules& rules, const RareList& rare, int threads)
      : rules_(rules), rare_(rare), threads_(threads) {}

  void adapt(const Shape& shape) override { plan_ = plan_planes(rules_, rare_, shape.recent, threads_, plan_); }

  Cost cost() const override {
    const Heap held = std::min(rare_.last(), kLongestWindow);
    const double restart = cost::kRestart + cost::kRestartRareHeap * rare_.count() + cost::kRestartPlaneHeap * held;
    return {.heap = plan_.cycles, .rare_heap = restart, .serial = plan_.serial_cycles};
  }

  Heap earliest() const override { return history_needed(rules_, rare_.last()); }

  Schedule start(HistoryView history, Range heaps, Value largest) override {
    const Heap first = heaps.first;
    assert(can_propose(rare_.mask) && first - history.oldest_recent() >= history_needed(rules_, rare_.last_early()));
    const Heap overrun = planes_ ? planes_->proposed_end() - first : -1;
    if (overrun < 0 || overrun >= kPlaneHeaps || !planes_->plan().same_layout(plan_)) {
      planes_.reset();
      planes_ = std::make_unique<PlaneProposer>(rules_, rare_, plan_, history, first, largest);
    }
    first_block_ = planes_->blocks_done();
    return {planes_->proposed_end(), kPlaneHeaps, {{plan_.tasks, plan_.lookahead}}};
  }

  void prepare(HistoryView history, std::int64_t block, int /*level*/, int task) override {
    planes_->mark_far(history, first_block_ + block, task);
  }

  void propose_block(HistoryView history) override { planes_->propose_block(history); }
  void withdraw() override { planes_.reset(); }
  void take_rare_heap() override { planes_.reset(); }

 private:
  const OctalRules& rules_;
  const RareList& rare_;
  int threads_;
  PlanePlan plan_;
  std::unique_ptr<PlaneProposer> planes_;
  std::int64_t first_block_ = 0;
};

// The scalar method: where the processor has no vectors, or the memory no room for slots.
class ScalarProposer : public Proposer {
 public:
  ScalarProposer(const OctalRules& rules, const RareList& rare) : rules_(rules), rare_(rare), scalar_(rules, rare) {}

  void adapt(const Shape& /*shape*/) override {}
  Cost cost() const override {
    const double heap = cost::scalar_proposal(rare_.count() * std::ssize(rules_.leave_two));
    return {.heap = heap, .serial = heap};
  }
  Heap earliest() const override { return 0; }

  Schedule start(HistoryView /*history*/, Range heaps, Value largest) override {
    next_ = heaps.first;
    bound_ = std::bit_ceil(largest + 1);
    return {next_, 1};
  }

  void prepare(HistoryView /*history*/, std::int64_t /*block*/, int /*level*/, int /*task*/) override {}
  void propose_block(HistoryView history) override { scalar_.write_proposal(history, next_++, bound_); }
  void withdraw() override {}
  void take_rare_heap() override {}

 private:
  const OctalRules& rules_;
  const RareList& rare_;
  SparseMex scalar_;
  Heap next_ = 0;
  Value bound_ = 0;
};

class CheapestProposer : public Proposer {
 public:
  CheapestProposer(const OctalRules& rules, const RareList& rare, int threads)
      : rules_(rules),
        rare_(rare),
        threads_(threads),
        kernels_{make(Rung::kPlanes), make(Rung::kSlots), make(Rung::kScalar)} {}

  void adapt(const Shape& shape) override {
    RungCosts costs;
    for (std::size_t rung = 0; rung < costs.size(); ++rung) {
      kernels_[rung]->adapt(shape);
      costs[rung] = kernels_[rung]->cost();
    }
    const Rung best = shape.cheapest(costs, rung_);
    if (best != rung_) kernels_[static_cast<int>(rung_)] = make(rung_);  // to free its tables
    rung_ = best;
  }

  Cost cost() const override { return chosen().cost(); }
  Heap earliest() const override { return chosen().earliest(); }
  Schedule start(HistoryView history, Range heaps, Value largest) override {
    return chosen().start(history, heaps, largest);
  }
  void prepare(HistoryView history, std::int64_t block, int level, int task) override {
    chosen().prepare(history, block, level, task);
  }
  void propose_block(HistoryView history) override { chosen().propose_block(history); }
  void withdraw() override { chosen().withdraw(); }
  void take_rare_heap() override { chosen().take_rare_heap(); }

 private:
  std::unique_ptr<Proposer> make(Rung rung) const {
    if (rung == Rung::kPlanes) return std::make_unique<PlannedPlanes>(rules_, rare_, threads_);
    if (rung == Rung::kSlots) return std::make_unique<SlotProposer>(rules_, rare_, Share{threads_});
    return std::make_unique<ScalarProposer>(rules_, rare_);
  }

  Proposer& chosen() const { return *kernels_[static_cast<int>(rung_)]; }

  const OctalRules& rules_;
  const RareList& rare_;
  int threads_;
  std::array<std::unique_ptr<Proposer>, 3> kernels_;  // by rung
  Rung rung_ = Rung::kScalar;
};

}  // namespace

std::unique_ptr<Proposer> make_proposer(const OctalRules& rules, const RareList& rare, int threads) {
  return std::make_unique<CheapestProposer>(rules, rare, threads);
}

}  // namespace grundy
