// The threaded scan, for games whose rare heaps have not thinned out, or that have no sparse space at all.
//
// It takes a block of heaps. A split is far if both its parts lie before the block, and near otherwise. The far splits
// of different heaps are independent: stencils or marks take the easy values, and each heap is searched for the lowest
// that it lacks, in parallel. A serial pass adds the near splits and takes each mex that is certain. Where a near split
// gives that value, the two take turns until the block is done. Memory: the whole history.
#pragma once

#include "kernels/mex/search/option_search.h"
#include "kernels/mex/stencils/stencil_pool.h"
#include "kernels/support/crew.h"

namespace grundy {

class BlockScanner {
 public:
  // `rules` must outlive this.
  explicit BlockScanner(const OctalRules& rules) : rules_(rules) {}

  // The most heaps that one call proves, on a crew of this size.
  static Heap block_heaps(int threads);

  // Proves a block of heaps from `first` on, at least one and none from `end` on, and returns where it stopped.
  // `values` is the whole history, with `largest` its largest value.
  Heap prove_block(ShortValue* values, Heap first, Heap end, Value largest, Crew& crew);

 private:
  // What is known of one heap's far splits, a bit for each value.
  struct Sets {
    ValueBits unreached;
    ValueBits absent;  // of those, the values that all of them were tried for
    ValueBits wanted;  // what the next parallel pass must search; none if the heap's value is likely known
  };

  void adapt();
  Sets sets_of(Heap heap);
  void stamp_group(Range heaps);
  void search_group(Range heaps, bool first_turn, OptionSearch& search);
  Heap take_certain(Heap from);

  const OctalRules& rules_;
  SearchPool searches_;
  std::optional<StencilPool> stencils_;

  // The current block.
  ShortValue* values_ = nullptr;
  Heap first_ = 0;
  Heap end_ = 0;
  Value largest_ = 0;
  Value bound_ = 0;  // a power of two above every value before the block
  AlignedVector<std::uint64_t> sets_;
  std::vector<std::uint8_t> near_flags_;
};

}  // namespace grundy
