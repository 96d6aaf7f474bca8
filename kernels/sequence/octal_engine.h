// The tuned engine, for games that split a heap in two. It picks a kernel from the shape that the game has shown:
// the scan while rare heaps are frequent, and proposing once they have thinned out. A heap whose proposal lacks a
// witness is settled on its own, by a search of all its splits, which leaves the memory if it must.
#pragma once

#include "kernels/mex/scan/block_scanner.h"
#include "kernels/sequence/history_policy.h"
#include "kernels/sequence/prover.h"
#include "kernels/sequence/resident_archive.h"
#include "kernels/sequence/split_reader.h"
#include "kernels/sequence/spot_check.h"

namespace grundy {

class OctalEngine : public Engine {
 public:
  // `store` may be null if `resume` is empty.
  OctalEngine(const Game& game, OctalRules rules, const Settings& settings, Archive* store,
              const SequenceState& resume);

  Heap size() const override { return history_.size(); }
  SequenceState state() const override;
  KernelCounts counts() const override;
  void advance(Heap end, Heap keep_from, JobQueue& side_jobs) override;
  void copy(Heap first, std::span<Value> values) const override { history_.copy(first, values); }
  int threads() const override;
  Load load_at(Heap heap, int threads, Course course) const override;
  bool settled() const override;
  bool outgrown() const override { return largest_ >= settings_.thresholds.tuned_values; }

 private:
  void restore(const SequenceState& resume, Archive& store);
  void review();
  void adapt_prover();
  void drop_prover();
  double scan_cycles() const;
  bool scan_is_shared() const;
  int scan_members() const;
  bool proposing_pays();
  Heap reach() const { return history_needed(rules_, rare_->last()); }
  bool spills() const { return rare_ && rare_->has_late() && policy_.spills(reach()); }
  HistoryNeed need(Heap size) const;
  HistoryNeed need() const { return need(history_.size()); }
  Cost proving_at(Heap heap, const RareTrend& trend) const;

  void scan(Heap end, JobQueue& side_jobs);
  Heap scan_block(Heap end, JobQueue& side_jobs);
  void propose(Heap end, JobQueue& side_jobs);
  void propose_and_witness(Heap end, JobQueue& side_jobs);
  void note_deep_witness(Heap part);
  void find_late_heaps();
  Heap slide_echoes(Heap end);
  void reload(Heap length);
  void wake();

  void settle_next_heap();
  Value next_proposal();
  std::optional<Value> search_in_memory();
  void search_beyond_memory();
  void accept_settled_heap(Value value, SpotCheck::Clock::time_point started);
  void accept_next_heap(Value value);
  void spot_check(SpotCheck& kernel, Heap first, SpotCheck::Clock::time_point started) const;

  const Game game_;
  const OctalRules rules_;
  const Settings settings_;
  const int threads_;
  HistoryPolicy policy_;
  ResidentArchive archive_;

  History history_;
  Value largest_ = 0;
  std::optional<RareList> rare_;  // if the game has a sparse space
  Heap since_ = 0;                // as in SparseSpace
  Heap deepest_witness_ = 0;
  Heap frequent_depth_ = 0;  // see note_deep_witness
  Heap reading_paid_at_ = 0;
  KernelCounts counts_;
  SpotCheck scan_check_{"the scan", settings_.thresholds};
  SpotCheck proposal_check_{"the proposals", settings_.thresholds};
  SpotCheck search_check_{"the search of all splits", settings_.thresholds};

  Heap keep_from_ = 0;  // as in the last call of `advance`
  Heap next_review_ = 0;
  Heap rare_when_chosen_ = 0;
  bool next_heap_failed_ = false;  // the next heap's proposal lacked a witness
  std::optional<Value> lacking_;   // the value that lacked it, if every split was tried
  DeepProgress deep_;
  std::unique_ptr<SplitReader> deep_splits_;
  std::optional<Heap> woken_;  // the length of a waypoint before the newest heap, if the state is woken
  bool scanning_ = false;
  std::optional<Cost> proving_;  // the cost that the last prover reported
  std::unique_ptr<BlockScanner> scanner_;
  std::unique_ptr<Followers> followers_;
  std::unique_ptr<Prover> prover_;  // for the present mask; made when it is first needed
};

}  // namespace grundy
