// Proposes on slots: for games with many terms or many values, and for those whose rare heaps keep coming.
//
// At each stage of terms a heap keeps only its lowest open indices, as many as the stage is wide. If all that it kept
// are struck, it takes the scalar method, and the stage that dropped its value grows wider. Stages shrink by
// themselves, until such heaps are a fixed share of the cost. A new rare heap only adds its terms.
//
// Terms are divided into levels by their distance, since a farther term can be marked more blocks ahead. The first
// level has the stages of the far terms, and works on about one block for each thread at once. In a team of five or
// more, further levels follow, each a quarter as far ahead and each one stage of nearer terms. The proposing thread
// then keeps only the terms within two blocks; in a smaller team it keeps all that are not far.
//
// The order of the far terms is learnt on one heap in several hundred, and later on one in several thousand. The terms
// of late rare heaps follow the last stage of far terms.
#pragma once

#include "kernels/mex/propose/proposer.h"
#include "kernels/mex/slots/index_window.h"
#include "kernels/mex/slots/term_stages.h"
#include "kernels/support/peers.h"

namespace grundy {

class SlotProposer : public SharedProposer {
 public:
  // `rules` and `rare` must outlive this.
  SlotProposer(const OctalRules& rules, const RareList& rare, const Share& share);

  // The blocks whose first level is under way at once.
  static int blocks_ahead(const Share& share);

  void adapt(const Shape& shape) override;
  Cost cost() const override;
  Heap earliest() const override { return history_needed(rules_, 0); }
  Schedule start(HistoryView history, Range heaps, Value largest) override;
  void prepare(HistoryView history, std::int64_t number, int level, int task) override;
  void propose_block(HistoryView history) override;
  void withdraw() override { window_.forget_from(first_); }
  void take_rare_heap() override {}
  void put_block(std::int64_t number, std::string& message) override;
  void take_block(std::int64_t number, std::string_view& message) override;

  // The heaps that took the scalar method.
  Heap scalar_heaps() const { return scalar_heaps_; }

 private:
  struct alignas(kLineBytes) Block {
    std::vector<std::size_t> widths;  // how many groups the head has, and then how many slots each stage has
    std::vector<Slot> slots;          // those that every stage so far has marked
    std::vector<Slot> dropped;        // by stage: the lowest index that did not fit
    IndexedBlock indexed{};
    bool own = true;  // this rank marked its far terms
  };

  void forget_terms();
  void add_term(Heap distance, Value index);
  void take_new_terms();
  void learn(HistoryView history, Heap end);
  void resize_head();
  std::size_t stage_count() const { return far_.stage_count() + levels_.size() - 1; }
  Block& block_at(std::int64_t block) { return blocks_[block % std::ssize(blocks_)]; }
  IndexBytes bytes_of(std::int64_t block) const { return window_.at(first_ + block * far_.block_heaps()); }
  void note_bound();
  bool has_rare_sources(Range heaps) const;
  bool is_narrow() const { return indices_.load(std::memory_order_relaxed) <= most_narrow_indices_; }
  double cycles_at(std::size_t number, double width) const;
  void give_widths(Block& block) const;
  void mark_stage(HistoryView history, std::int64_t number, std::size_t stage);
  Heap settle(Block& block, IndexBytes bytes, Range lanes, std::size_t& marked) const;
  double pace() const;
  void widen_for(const Block& block, Heap lane, Value index);
  void shrink();

  const OctalRules& rules_;
  const RareList& rare_;
  const DenseIndex dense_;
  const Share share_;
  const std::vector<Level> levels_;

  TermStages far_;
  std::vector<std::vector<SlotTerm>> later_;  // the terms of each later level, and last the proposing thread's own
  std::vector<SlotTerm> near_;                // the terms within a block
  // A move that leaves one heap and swaps the classes gives a common option only from a rare heap, so it is not kept as
  // a term. This is the largest such removal. The heaps up to so far past a rare heap take the scalar method.
  Heap last_swapping_ = 0;
  Heap rare_taken_ = 0;
  bool terms_stand_ = false;  // false at first, and if an allocation failed while the terms changed
  IndexWindow window_;

  Value typical_ = 0;
  double head_parts_ = 0;
  Heap learnt_at_ = 0;
  Heap heaps_learnt_ = 0;

  // The current batch.
  Heap first_ = 0;
  Heap end_ = 0;
  std::vector<Block> blocks_;       // in a ring
  std::atomic<Value> indices_ = 0;  // above every index; raised before any task can read a higher one
  Value most_narrow_indices_ = 0;

  // Only the proposing thread touches these.
  alignas(kLineBytes) std::int64_t blocks_done_ = 0;
  std::vector<double> widths_;
  Heap scalar_heaps_ = 0;
  int blocks_since_shrinking_ = 0;
  SparseMex scalar_;
  Value bound_ = 0;
};

}  // namespace grundy
