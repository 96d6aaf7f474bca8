// The leader's side of a full check: it plans the pieces, gathers the ranks' reports and keeps the ledger.
#pragma once

#include <chrono>

#include "workflow/store/run_reader.h"
#include "workflow/verify/ledger.h"
#include "workflow/verify/summary_check.h"
#include "workflow/verify/verdict.h"

namespace grundy {

// What the leader has learnt from the plain check.
struct FullCheckBasis {
  Range heaps;
  std::optional<std::uint32_t> stored_signature;  // unless only some heaps are read
  std::optional<WindowHypotheses> hypotheses;
  std::ptrdiff_t summary_line = 0;  // where in the verdict it belongs, if the summary is checked along the way
  bool counts = false;              // the statistics are yet to be checked, since not all values are stored
  bool sound = true;  // if not, the check only looks for the wrong heap, and neither trusts nor writes the ledger
};

// What a rank tells the leader of one stretch of heaps.
struct StretchReport {
  CheckedRange stretch;
  std::string tally = {};    // as text, if the check counts
  std::string failure = {};  // empty if it passed
  std::optional<Heap> wrong_heap = {};
  std::string begun = {};  // if not empty, it tells only what is left of one heap, as splits_text does

  std::string packed() const;
  static StretchReport unpacked(std::string_view message);
};

class Recorder {
 public:
  // All three must outlive this. Throws Interrupted.
  Recorder(const VerifyRequest& request, RunReader& run, const FullCheckBasis& basis);

  // What is left to check, ascending. Where values are recomputed, it is cut only just after waypoints.
  std::vector<Range> pieces(int ranks) const;

  const std::vector<SplitsLeft>& begun() const { return ledger_.begun; }

  void receive(const std::vector<std::string>& messages);

  // `summary` may be null. Otherwise it has had every heap that has passed.
  void conclude(SummaryCheck* summary, Verdict& verdict);

 private:
  using Clock = std::chrono::steady_clock;

  Heap heaps_left() const;
  void describe(bool whole, Verdict& verdict) const;
  void take_over_earlier();
  void count_again(Ledger::Entry& entry);
  bool lacks_hypotheses(const Ledger::Entry& entry) const;
  void take_over(const Ledger& saved, Range being_checked);
  void save();
  bool fail(const std::string& reason, std::optional<Heap> heap);
  void distrust(const std::string& reason);

  const VerifyRequest& request_;
  RunReader& run_;
  const FullCheckBasis& basis_;
  Ranges stored_;
  bool recording_;
  bool repeating_ = false;  // it checks part of a recorded range again, which stands unless that fails
  bool warned_ = false;
  Ledger ledger_;
  Heap earlier_ = 0;  // how many of the heaps the saved ledger covered
  Heap passed_ = 0;   // in this call
  bool tried_splits_ = false;
  Clock::time_point saved_at_ = Clock::now();
  std::optional<std::string> failure_;
  std::optional<Heap> wrong_heap_;
  Heap failed_stretch_ = 0;  // its first heap; it passed as far as the wrong one
};

}  // namespace grundy
