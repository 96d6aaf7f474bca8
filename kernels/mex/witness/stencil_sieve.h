// Witnesses by stencils: for games with many values. Memory: for each thread, a row for each index.
#pragma once

#include "kernels/mex/stencils/stencil_pool.h"
#include "kernels/mex/witness/sieve.h"

namespace grundy {

class StencilSieve : public Sieve {
 public:
  // See StencilPool.
  StencilSieve(const OctalRules& rules, const Mask& mask, HistoryView history, Heap size, Heap visible, int threads)
      : dense_(mask), pool_(rules, dense_, history, size, visible, threads) {}

  Units units() const override { return {kStencilHeaps / 4, kTileBlocks * kStencilHeaps}; }
  Heap depth() const override { return pool_.depth(); }
  void sift(HistoryView history, Range section, Leftovers& leftovers) const override;
  void note_batch(HistoryView history, Range heaps, Heap /*searches*/) override { pool_.note_size(history, heaps.end); }
  bool stale(Heap size) const override { return pool_.stale(size); }

 private:
  static constexpr Heap kTileBlocks = 4;  // what stencils leave open in so many blocks is searched for together

  const DenseIndex dense_;
  StencilPool pool_;
};

}  // namespace grundy
