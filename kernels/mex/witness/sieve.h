// A sieve witnesses most options of many heaps at once, by splits that it has chosen on earlier heaps.
#pragma once

#include "kernels/mex/witness/leftovers.h"

namespace grundy {

class Sieve {
 public:
  static constexpr Heap kLongestSection = Heap{1} << 16;

  // Sections are best made of whole tiles, and short ones of whole steps.
  struct Units {
    Heap step = 0;
    Heap tile = 0;
  };

  virtual ~Sieve() = default;

  virtual Units units() const = 0;

  // The largest smaller part that it may use. Twice that lies below every heap that it sifts.
  virtual Heap depth() const = 0;

  // Hands what it leaves open to `leftovers`, and has that settled, tile by tile until a heap fails. Any number of
  // threads may call it at once.
  virtual void sift(HistoryView history, Range section, Leftovers& leftovers) const = 0;

  // Takes note of a proved batch and its searches. Sequences drift, and splits that once served may cease to.
  virtual void note_batch(HistoryView history, Range heaps, Heap searches) = 0;

  // Whether, at this size, a new sieve would repay the time that making it takes.
  virtual bool stale(Heap size) const = 0;
};

}  // namespace grundy
