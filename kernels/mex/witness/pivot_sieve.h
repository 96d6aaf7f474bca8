// Witnesses by pivots on bit planes, and then by a shallow search on low bytes: for games with few values.
// Memory: for each thread, the planes and low bytes of one section.
//
// Pivots are chosen again once that would have paid: when they leave more heaps open than they did, or when the values
// have narrowed and fewer would do. Grundy's Game needs both, since it turns chaotic for long stretches.
#pragma once

#include "kernels/mex/witness/pivots.h"
#include "kernels/mex/witness/sieve.h"

namespace grundy {

class PivotSieve : public Sieve {
 public:
  // On how many heaps to choose the pivots, when `size` are known. Choosing costs about as much as proposing that many.
  static Heap sample_for(Heap size);

  // For the heaps from `size` on; see choose_pivots. `rules` must outlive this.
  PivotSieve(const OctalRules& rules, const Mask& mask, HistoryView history, Heap size, Heap visible, Heap sample,
             int threads);

  Units units() const override { return {kLineHeaps, kTileHeaps}; }
  Heap depth() const override { return std::max(pivots_.depth, byte_depth_); }
  void sift(HistoryView history, Range section, Leftovers& leftovers) const override;
  void note_batch(HistoryView history, Range batch, Heap searches) override;
  bool stale(Heap size) const override;

  // How many pivots there are. There are none while the history is short.
  Heap pivot_count() const;

  // What choosing them cost, by the model.
  Heap choice_cycles() const { return pivots_.cycles; }

 private:
  struct Open {
    Heap heap;
    Value option;
  };

  void list_open(const WitnessPlanes& section, Heap tile, Value largest, std::vector<Open>& list) const;
  bool has_shallow_witness(HistoryView history, Open open, const std::uint8_t* heap_byte) const;

  const OctalRules& rules_;
  DenseIndex dense_;
  Pivots pivots_;
  std::ptrdiff_t stride_;
  std::vector<std::vector<std::int32_t>> offsets_;  // by option
  Heap chosen_at_;
  Heap sample_;
  Heap searches_ = 0;
  NeedlessSearches needless_;  // wasted pivots are counted as searches too
  Heap byte_depth_;
  AlignedVector<std::uint8_t> reversed_prefix_;  // low bytes, with heap 1 last
};

}  // namespace grundy
