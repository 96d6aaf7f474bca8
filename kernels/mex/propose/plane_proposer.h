// Proposes heap after heap on byte planes, on the assumption that none is rare.
//
// Terms are divided by their distance. Far ones, which reach back beyond the lookahead, are marked a block of 512 heaps
// at a time, ahead and on any thread. Middle ones, which reach back a block or more, are marked a block at a time by
// the proposing thread. Near ones are marked a step of 64 heaps at a time, and within a step heap by heap
// (near_step.h). A far or middle term is marked once, and its marks are shifted for each splitting digit.
//
// Rare heaps from 2^19 on would make the planes too long, so their terms are read from the history. An outlier, which
// is a heap whose proposal lies beyond the planes' candidates, takes the scalar method and marks its own options.
#pragma once

#include "kernels/mex/propose/near_step.h"
#include "kernels/mex/propose/nibble_block.h"
#include "kernels/mex/propose/plane_window.h"

namespace grundy {

class PlaneProposer {
 public:
  // Proposes from `start` on. `rules` and `rare` must outlive this, unchanged. `largest` is the largest value so far.
  PlaneProposer(const OctalRules& rules, const RareList& rare, const PlanePlan& plan, HistoryView history, Heap start,
                Value largest);

  const PlanePlan& plan() const { return plan_; }
  std::int64_t blocks_done() const { return blocks_done_; }
  Heap block_start(std::int64_t block) const { return start_ + block * kPlaneHeaps; }
  Heap proposed_end() const { return block_start(blocks_done_); }

  // May run on any thread, once blocks_done() has reached block - lookahead.
  void mark_far(HistoryView history, std::int64_t block, int task);

  // Writes the next block into the history. Its far terms must have been marked, for every task.
  void propose_block(HistoryView history);

 private:
  struct Outlier {
    Heap heap;
    Value index;
    std::size_t next_term;
  };

  struct MarkPlace {
    std::int32_t row_start;
    std::uint8_t bit;
  };

  static std::vector<Term> all_terms(const OctalRules& rules, const RareList& rare, const DenseIndex& dense);
  void sort_terms();
  void load_planes(HistoryView history);
  PlaneRows far_marks(std::int64_t block);
  PlaneRows marks();
  void mark_shared(HistoryView history, PlaneRows planes, std::int64_t block, int task);
  bool beyond_candidates(const ShortValue* sources, ShortValue rare_value) const;
  void gather_marks(PlaneRows planes, std::int64_t block);
  void carry_marks();
  bool mark_from_outlier(Outlier& outlier, Heap step_end);
  bool propose_by_nibbles(HistoryView history, PlaneRows planes);
  void propose_by_steps(HistoryView history, PlaneRows planes);
  void propose_step_at(const HistoryView& history, Heap offset, PlaneRows planes);
  void settle_outliers(HistoryView history, Heap offset, std::uint64_t open, std::uint8_t* indices);

  const OctalRules& rules_;
  const RareList& rare_;
  const PlanePlan plan_;
  const DenseIndex dense_;
  const Heap start_;
  const Heap digit_spread_;  // between the first splitting digit and the last
  // The marks of so many heaps before the first block reach into it, once they are shifted for the later digits. It is
  // a whole number of blocks.
  const Heap early_;

  std::vector<Term> outlier_terms_;  // every term that the planes serve, for every digit, by distance
  NearTables near_tables_;
  TermTable near_terms_;
  TermTable middle_terms_;
  TermTable far_terms_;
  Heap first_distant_ = 0;  // the rare heaps from this one on are read from the history instead

  PlaneWindow window_;
  AlignedVector<std::uint8_t> far_marks_;
  AlignedVector<std::uint8_t> marks_;
  int marks_stride_ = 0;
  // For each candidate, where an outlier marks it. Any other option goes to the last place, which lies in a spare row,
  // so that the loop needs no branch.
  std::vector<MarkPlace> places_;

  // Only the proposing thread touches these.
  alignas(kLineBytes) std::int64_t blocks_done_ = 0;
  std::vector<Outlier> outliers_;
  std::optional<NibbleBlock> nibbles_;
  std::int64_t nibbles_block_ = -1;  // the block whose earlier indices it holds
  SparseMex scalar_;
  Value bound_;
};

}  // namespace grundy
