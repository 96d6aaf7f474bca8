#include "kernels/mex/propose/proposer.h"

#include "kernels/mex/cost_model.h"
#include "kernels/mex/propose/plane_proposer.h"

namespace grundy {
namespace {

static_assert(kPlaneHeaps <= Proposer::kMostOverrun);

// Byte planes, which are built again whenever their plan or their terms change.
class PlannedPlanes : public Proposer {
 public:
  PlannedPlanes(const OctalRules& rules, const RareList& rare, int threads)
      : rules_(rules), rare_(rare), threads_(threads) {}

  void adapt(std::span<const ShortValue> recent, bool quiet) override {
    plan_ = plan_planes(rules_, rare_, recent, threads_, plan_);
    plan_.shifted_copy &= quiet;
  }

  Cost cost() const override {
    const Heap held = std::min(rare_.last(), PlaneProposer::kLongestWindow);
    return {plan_.cycles, cost::kRestart + cost::kRestartRareHeap * rare_.count() + cost::kRestartPlaneHeap * held};
  }

  Schedule start(HistoryView history, Heap first, Value largest) override {
    assert(can_propose(rare_.mask) && first - history.oldest_recent() >= history_needed(rules_, rare_.last()));
    const Heap overrun = planes_ ? planes_->proposed_end() - first : -1;
    if (overrun < 0 || overrun >= kPlaneHeaps || !planes_->plan().same_layout(plan_)) {
      planes_.reset();
      planes_ = std::make_unique<PlaneProposer>(rules_, rare_, plan_, history, first, largest);
    }
    first_block_ = planes_->blocks_done();
    return {planes_->proposed_end(), kPlaneHeaps, plan_.tasks, plan_.lookahead};
  }

  void prepare(HistoryView history, std::int64_t block, int task) override {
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

}  // namespace

std::unique_ptr<Proposer> make_proposer(const OctalRules& rules, const RareList& rare, int threads) {
  return std::make_unique<PlannedPlanes>(rules, rare, threads);
}

}  // namespace grundy
