// The order in which slots try their terms. First come those that have lately reached values that few others reach.
//
// The best parts form the head, which is tried on every index. The others follow in stages of growing length. Within a
// stage, terms go by distance, so that their sources stream.
//
// Splitting digits that lie close together share their terms: a part's option by one removal is that of a later heap
// by a larger removal. Otherwise each part, with each digit, is a term.
#pragma once

#include "kernels/mex/slots/slots.h"
#include "kernels/mex/space/sparse_space.h"
#include "kernels/support/ranges.h"

namespace grundy {

struct IndexedBlock {
  IndexBytes bytes;
  Value indices;  // above every index of a term, a source or a slot
  bool narrow;
};

class TermStages {
 public:
  // `rules` must outlive this.
  TermStages(const OctalRules& rules, const Mask& mask);

  // How many heaps a block has. Where the digits share their terms, the last lanes only feed the earlier ones.
  Heap block_heaps() const { return kSlotHeaps - shifts_.front(); }

  Heap part_count() const { return std::ssize(parts_); }

  void clear();

  // Parts must ascend. A new one joins the last stage.
  void add_part(Heap part, ShortValue value);

  // Scores the parts on a sample of these proved heaps, each at a few times the cost of the scalar method.
  void learn(HistoryView history, Range heaps, Heap samples, int threads);

  // Sorts the parts by their scores into the head and the stages. The head takes about `head_parts`, and each stage
  // ends kGrowth times as far down the order as the one before it.
  void arrange(double head_parts);
  static constexpr double kGrowth = 1.5;

  // Fills the slots with the lowest indices that the head leaves open, among so many groups.
  void mark_head(const IndexedBlock& block, std::size_t groups, std::span<Slot> slots) const;

  // The stages after the head. There is always at least one, which may be empty.
  std::size_t stage_count() const { return stages_.size(); }
  Heap part_count(std::size_t stage) const { return std::ssize(stages_[stage]) / std::ssize(removals_); }
  void mark_stage(const IndexedBlock& block, std::size_t stage, std::span<Slot> slots) const;

  // The most slots that cost a stage no more than so many.
  std::size_t fitted_width(std::size_t stage, std::size_t slots, bool narrow) const;

  // The modelled cycles for one heap: of one part in a head with so many groups, of that head, and of a stage.
  double head_part_cycles(double groups) const;
  double head_cycles(double groups) const { return head_part_cycles(groups) * head_.size() / removals_.size(); }
  double stage_cycles(std::size_t stage, double slots, bool narrow) const;

 private:
  template <class Term>
  void add_terms(std::vector<Term>& terms, Heap i) const;
  bool looks_up(std::size_t stage, std::size_t slots, bool narrow) const;
  void score_on(HistoryView history, Heap heap, std::span<float> scores) const;

  const OctalRules& rules_;
  const DenseIndex dense_;
  std::vector<Heap> removals_;  // only the last if the digits share their terms, and otherwise all
  std::vector<Heap> shifts_;    // by how many lanes each digit shifts their options; falling

  std::vector<Heap> parts_;
  std::vector<ShortValue> values_;
  std::vector<float> scores_;
  std::vector<HeadTerm> head_;
  std::vector<std::vector<SlotTerm>> stages_{1};
};

}  // namespace grundy
