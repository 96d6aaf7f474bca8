// The threaded scan, for games whose rare heaps have not thinned out, or that have no sparse space at all.
//
// It takes a block of heaps. A split is far if both its parts lie before the block, and near otherwise. The far splits
// of different heaps are independent: a few are marked one by one, and the others are filtered, in parallel, for the
// values that are still open. A serial pass adds the near splits and takes each mex that is certain. The two take
// turns until the block is done. Memory: the whole history, and up to four more bytes for each heap.
#pragma once

#include "kernels/mex/scan/split_filter.h"
#include "kernels/mex/space/sparse_space.h"
#include "kernels/support/crew.h"

namespace grundy {

class BlockScanner {
 public:
  // `rules` must outlive this.
  explicit BlockScanner(const OctalRules& rules) : rules_(rules) {}

  // The memory that it takes, beside the history.
  static std::uint64_t bytes_for(Heap heaps) { return static_cast<std::uint64_t>(heaps) * 15 / 4; }

  // The most heaps that one call proves, on a crew of this size.
  static Heap block_heaps(int threads);

  // Proves a block of heaps from `first` on, at least one and none from `end` on, and returns where it stopped.
  // `values` is the whole history, with `largest` its largest value. `rare`, if given, lists its rare heaps.
  Heap prove_block(ShortValue* values, Heap first, Heap end, Value largest, const RareList* rare, Crew& crew);

 private:
  // What is known of one heap's far splits, a bit for each value.
  struct Sets {
    std::uint64_t* reached;
    std::uint64_t* absent;
    std::uint64_t* wanted;  // what the next parallel pass must settle
  };

  Sets sets_of(Heap heap);
  void prepare_classes();
  void mark_rest(Heap rest, std::uint8_t* flags) const;
  void mark_group(Heap first, Heap end);
  void filter_group(Heap first, Heap end);
  void filter_band(Heap first, Heap end, Value band, std::span<BandSet> open) const;
  Heap take_certain(Heap from);

  const OctalRules& rules_;
  SplitBytes bytes_;

  // The current block.
  ShortValue* values_ = nullptr;
  Heap first_ = 0;
  Heap end_ = 0;
  Value bound_ = 0;  // a power of two above every value before the block
  Value words_ = 0;
  const RareList* rare_ = nullptr;
  AlignedVector<std::uint64_t> sets_;
  std::vector<std::uint8_t> near_flags_;

  Mask classes_mask_;
  std::array<std::vector<std::uint64_t>, 2> common_;  // by the heap's parity
};

}  // namespace grundy
