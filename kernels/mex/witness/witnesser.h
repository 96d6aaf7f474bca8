// Proves proposals, by finding a move to every rare value below each. A sieve, chosen by the game's shape and by what
// each kind has left open lately, witnesses most of them; the rest are searched for.
#pragma once

#include "kernels/mex/space/shape.h"
#include "kernels/mex/witness/sieve.h"

namespace grundy {

class Witnesser {
 public:
  // `rules` must outlive this.
  Witnesser(const OctalRules& rules, const Mask& mask, int threads);

  // Chooses the kind of sieve for the heaps from `size` on.
  void adapt(const Shape& shape, Heap size);
  Cost cost() const { return cost_; }

  // Gets ready for those heaps. `visible` is how far into the prefix and back into the window all of them can see.
  void start(HistoryView history, Heap size, Heap visible);

  // How long the history's prefix and its window must each be.
  Heap depth() const { return (sieve_ ? sieve_->depth() : 0) + rules_.last_digit + 1; }

  // How many heaps of a batch to witness at a time, if so many threads of all ranks share it.
  Heap section_for(Heap batch, Heap between_rare_heaps, int members) const;

  // Checks the section's proposals, which count only if all before them are right. Any number of threads may call it
  // at once. It spends no long search on a heap from `wrong_from` on.
  Witnessed witness(HistoryView history, Range section, const std::atomic<Heap>& wrong_from) const;

  // Takes note of the searches that the heaps from `first` on have needed.
  void note_batch(HistoryView history, Heap first, const Witnessed& result);

 private:
  // The recent cost of searching for what one kind of sieve left open. The shape cannot foretell it, so it is tracked.
  struct RecentSearches {
    double cycles = 0;
    double heaps = 0;

    double each() const { return cycles / (heaps + 1000); }
  };

  const OctalRules& rules_;
  const Mask mask_;
  const int threads_;
  Rung rung_ = Rung::kSlots;
  Cost cost_;
  Heap spread_ = 0;
  Heap spread_at_ = 0;
  RecentSearches pivot_searches_;
  RecentSearches stencil_searches_;
  std::unique_ptr<Sieve> sieve_;
  mutable SearchPool searches_;
};

}  // namespace grundy
