// The stencils of a game, best first.
//
// Each index gets stencils where it is densest. They are ranked by how many options they have lately found that the
// leading ones missed, and the pool is stale once the run has doubled. A block takes them in that order, for as long as
// the next lot costs less than searching for what is open. Memory: a few stencils for each index.
#pragma once

#include "kernels/mex/stencils/stencils.h"

namespace grundy {

class StencilPool {
 public:
  // Chooses stencils for the heaps from `size` on, with no part above `visible`. `rules` must outlive this.
  StencilPool(const OctalRules& rules, const DenseIndex& dense, HistoryView history, Heap size, Heap visible,
              int threads);

  // The largest smaller part that they use.
  Heap depth() const { return depth_; }

  // Stamps them on the rows in order, for as long as that pays.
  void stamp_while_it_pays(OpenRows& rows) const;

  std::span<const Stencil> stencils() const { return stencils_; }

  // Ranks them again from time to time. The heaps below `size` are proved.
  void note_size(HistoryView history, Heap size);

  bool stale(Heap size) const { return size < made_at_ || size > 2 * made_at_; }

 private:
  Heap earliest_trial(HistoryView history) const;
  void learn(HistoryView history, Range heaps, Heap blocks);

  const OctalRules& rules_;
  const DenseIndex dense_;
  const int threads_;
  const Heap made_at_;
  Heap depth_ = 0;
  AlignedVector<Stencil> stencils_;  // by falling score
  std::vector<float> scores_;
  Heap learnt_at_ = 0;
};

}  // namespace grundy
