// Which heaps of a run a full check has passed: when, where and with which version.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/check/range_checker.h"
#include "kernels/period/proof.h"
#include "kernels/sequence/settings.h"
#include "workflow/system/folder_owner.h"
#include "workflow/verify/tally.h"

namespace grundy {

// Under these classes no heap of a range above the depth is rare, and each has all its witnesses within the depth.
struct Shallowness {
  Classes classes;
  Heap depth = 0;

  // For a run whose values are at most `largest`.
  bool implies(const WindowHypotheses& claim, Value largest) const;
};

struct Ledger {
  struct Entry {
    CheckedRange range;
    std::string version;
    std::uint32_t window_proof = 0;  // identifies the hypotheses that were checked too; 0 for none

    // The range, cut at least where the run's stored values begin or end. So the stored parts can be compared without
    // recomputing the others, also after the run has grown. `add` takes none to mean one.
    std::vector<SignedRange> parts = {};

    std::string host = {};                    // of the process that kept the ledger
    std::string time = {};                    // when the last of the heaps passed, as utc_text gives it
    std::optional<Tally> tally = {};          // only where the run does not store all its values
    std::optional<Shallowness> shallow = {};  // as the run claimed when it was checked, before it had a certificate
  };

  FolderOwner owner;

  // The run as it was when the ledger was written.
  std::string run_id;
  Heap size = 0;
  std::uint32_t signature = 0;
  std::optional<std::uint32_t> stored_signature;  // of its stored values, if the check has read them all

  std::vector<Entry> entries;          // ascending and disjoint
  std::vector<SplitsLeft> begun = {};  // of heaps that no entry covers

  // The entry must lie in a gap. Throws Refuted if it does not join a neighbour.
  void add(Entry entry);

  // Joins the neighbouring parts that have none of these heaps. Where not all values are stored, they stay apart at
  // powers of two: the prefix may grow into heaps that are long past, and the part that it ends in must be short.
  void join_parts_outside(const Ranges& heaps);

  // Joins the neighbouring parts that are both wholly stored, or both not at all.
  void fit_parts(const Ranges& stored);

  // Makes a part begin at this heap, if all of the part that has it is at hand.
  // Throws WrongValue if those are not the values that were checked.
  void cut(Heap heap, Archive& at_hand);

  // It replaces any earlier note on that heap.
  void note(SplitsLeft left);

  // The parts of `heaps` that no entry covers.
  Ranges gaps(Range heaps) const;

  // Of the values of all entries, one after the other.
  std::uint32_t joined_signature() const;

  // Whether the entries' tallies give these statistics. The entries must cover the run.
  bool tallies_give(const Statistics& stated) const;

  // Whether both describe one run at one length, with the same values as far as both say.
  bool same_run(const Ledger& other) const;

  // Whether a run still has the values that were checked, in the parts that meet `heaps`. It reads the first part
  // after each gap, and those that hold a `stored` heap: the others are recomputed from these. Throws Interrupted.
  bool holds_for(ValueSource& values, const Ranges& stored, Range heaps, const Settings& settings) const;
};

}  // namespace grundy
