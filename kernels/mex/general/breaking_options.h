// The options of any game that leave two heaps or more.
// The splits of each rest m are found once for each distinct digit, and pushed forward to every heap m + k that has
// that digit at k. Memory, beside the split sets: a set for each digit that is written.
#pragma once

#include <span>
#include <vector>

#include "kernels/mex/general/sum_search.h"

namespace grundy {

class BreakingOptions {
 public:
  BreakingOptions(const Rules& rules, int threads, const Pause& pause);

  // Turns to the heap that follows `earlier`, which holds G(0), G(1), ... and may only grow between calls.
  // If many values have been added, it splits only the rests that a move from that heap can leave, and under a
  // repeating digit of two parts it splits the earlier ones all at once.
  void move_to(std::span<const Value> earlier);

  // The smallest value, from `from` on, that is none of that heap's options.
  Value first_missing(Value from);

  std::uint64_t bytes() const;

 private:
  struct Use {
    Digit digit;
    std::vector<Heap> removals;  // before the cycle
    std::vector<Heap> repeated;  // in the cycle's first turn
  };

  bool is_searched(const Use& use) const;
  void skip_to(Heap rest, std::span<const Value> earlier);
  void push(Heap rest, std::span<const Value> earlier);

  Heap smallest_split_;
  Pause pause_;
  SplitSets sets_;
  SumSearch search_;
  std::vector<Use> uses_;

  // These three are rings of sets, indexed by heap. `pending_` holds the options found so far for the coming heaps. An
  // option that a repeating digit gives one heap is also an option of every heap a whole number of cycles later. So it
  // waits in `entering_` until its first heap comes, and then stays in `repeated_`.
  std::vector<ValueSet> pending_;
  std::vector<ValueSet> entering_;
  std::vector<ValueSet> repeated_;
  Heap next_rest_ = 0;
  Heap heap_ = 0;
};

}  // namespace grundy
