// The full check of a run as it goes. It keeps the same ledger as a check afterwards does.
#pragma once

#include <chrono>

#include "kernels/sequence/sequence.h"
#include "workflow/verify/checker_setup.h"
#include "workflow/verify/ledger.h"
#include "workflow/verify/verdict.h"

namespace grundy {

// Checks the heaps of the folder's checkpoint that its ledger lacks, on this process alone.
Verdict catch_up(const Path& folder, const Index& index, const Settings& settings, const Notice& notice);

class RunCheck : public Gate {
 public:
  // For the heaps after those of `index`, whose statistics the sequence feeds. Both must outlive this.
  RunCheck(Path folder, const Index& index, Keep keep, Sequence& sequence, Settings settings, Notice notice);

  Heap longest_batch() const override { return length_.heaps(); }

  // Throws WrongValue.
  void pass(Range heaps, const std::function<void()>& proving) override;

  // Before a commit of these heaps, once the sequence is flushed and before the store lets go of any other.
  // Throws WrongValue unless what was counted is what was checked.
  void confirm(const Ranges& stored);

  // After the commit. If it fails, the notice says so, and the next call makes up for it.
  void record();

  // Whether the ledger has gained more of the splits of a heap that has yet to pass.
  bool saved_splits() const { return saved_splits_; }

 private:
  void adapt(const SequenceState& state, Heap first);
  std::optional<Shallowness> assume_claim(const SequenceState& state, Heap first);
  void note(const SplitsLeft& left);
  void save_splits();
  Ledger::Entry entry_for(Range heaps, bool counts);

  const Path folder_;
  const Index& index_;
  const bool counts_;  // some values will not be stored, so the ledger needs their tally
  Sequence& sequence_;
  const Settings settings_;
  const Notice notice_;
  Ledger ledger_;
  std::optional<std::chrono::steady_clock::time_point> unsaved_since_;  // of its splits
  bool saved_splits_ = false;
  StretchLength length_;
  std::unique_ptr<RangeChecker> checker_;
  std::optional<Classes> classes_;  // the engine's, when the checker was made
  Heap made_at_ = 0;
};

}  // namespace grundy
