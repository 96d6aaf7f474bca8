// Proposes on slots: for games with many terms or many values, and for those whose rare heaps keep coming.
//
// At each stage of terms a heap keeps only its lowest open groups, as many as the stage is wide. If all that it kept
// fill up, it takes the scalar method, and the stage that dropped its value grows wider. Stages narrow by themselves,
// until such heaps are a fixed share of the cost. A new rare heap only adds its terms.
#pragma once

#include "kernels/mex/propose/proposer.h"
#include "kernels/mex/slots/index_window.h"
#include "kernels/mex/slots/term_stages.h"

namespace grundy {

class SlotProposer : public Proposer {
 public:
  // `rules` and `rare` must outlive this.
  SlotProposer(const OctalRules& rules, const RareList& rare, int threads);

  void adapt(const Shape& shape) override;
  Cost cost() const override;
  Heap earliest() const override { return history_needed(rules_, 0); }
  Schedule start(HistoryView history, Range heaps, Value largest) override;
  void prepare(HistoryView history, std::int64_t number, int task) override;
  void propose_block(HistoryView history) override;
  void withdraw() override { window_.forget_from(first_); }
  void take_rare_heap() override {}

  // The heaps that took the scalar method.
  Heap scalar_heaps() const { return scalar_heaps_; }

 private:
  struct Block {
    std::vector<std::size_t> widths;  // of the head, and then of each stage
    std::vector<Slot> slots;
    std::vector<Slot> dropped;  // by stage: the lowest group that did not fit
    std::size_t kept = 0;       // the slots that every stage has marked
  };

  void forget_terms();
  void take_new_terms();
  void learn(HistoryView history, Heap end);
  void resize_head();
  Block& block_at(std::int64_t block) { return blocks_[block % std::ssize(blocks_)]; }
  void set_widths(Block& block) const;
  std::optional<Value> first_free(HistoryView history, const Block& block, Heap heap, Heap lane) const;
  void widen_for(const Block& block, Heap lane, Value index);
  void narrow();

  const OctalRules& rules_;
  const RareList& rare_;
  const DenseIndex dense_;
  const int threads_;
  const int lookahead_;

  TermStages far_;
  std::vector<SlotTerm> late_;  // too near to be marked ahead
  struct NearTerm {
    Heap distance;
    ShortValue value;
  };
  std::vector<NearTerm> near_;  // within a block, by distance
  Heap rare_taken_ = 0;
  bool terms_unfinished_ = false;  // an allocation failed among them
  IndexWindow window_;

  Value typical_ = 0;
  double head_parts_ = 0;
  std::vector<double> widths_;
  Heap learnt_at_ = 0;
  Heap scalar_heaps_ = 0;

  // The current batch.
  Heap first_ = 0;
  std::int64_t blocks_done_ = 0;
  std::vector<Block> blocks_;  // in a ring
  SparseMex scalar_;
  Value bound_ = 0;
};

}  // namespace grundy
