// A pivot is a common heap used as the smaller part of a split, for many heaps at once: it reaches a rare option
// wherever the larger part lies in one plane. The sequences are quasi-periodic, so a pivot serves only heaps in
// certain phases, and a well-chosen set of them leaves far fewer heaps unwitnessed than an arbitrary one.
//
// Only the most frequent values get planes: enough of them for three quarters of the heaps, within fixed bounds.
#pragma once

#include <limits>

#include "kernels/mex/space/dense_index.h"
#include "kernels/mex/witness/bit_planes.h"

namespace grundy {

inline constexpr Heap kCountedHeaps = Heap{1} << 16;  // so many of the newest heaps show which indices are frequent

struct Pivot {
  int plane = 0;
  std::int32_t distance = 0;  // the pivot and the removal together: a multiple of 8, so that no bits are shifted
};

// How many different values it takes to cover most of these. The number of pivots needed grows with it.
Heap spread_of(const DenseIndex& dense, std::span<const ShortValue> values);

struct Pivots {
  Heap depth = 0;                             // no distance is greater; a multiple of kLineHeaps
  std::vector<Value> plane_indices;           // the dense index of each plane's value
  std::vector<std::vector<Pivot>> by_option;  // by the rare option's dense index
  Heap cycles = 0;                            // about how long choosing them took
  Heap spread = 0;                            // spread_of the values that they were chosen on

  // The byte offsets of one option's pivots, into planes of this stride.
  std::vector<std::int32_t> offsets(Value option, std::ptrdiff_t stride) const;
};

// The searches beyond those that the best rate since the pivots were chosen would have needed.
struct NeedlessSearches {
  double count = 0;
  double best_rate = std::numeric_limits<double>::infinity();

  void note(Heap heaps, Heap searches) {
    best_rate = std::min(best_rate, static_cast<double>(searches) / heaps);
    count += searches - best_rate * heaps;
  }
};

// How many searches new pivots must save, if choosing them takes so many cycles.
Heap price_of_pivots(Heap cycles);

// The planes of one stretch of heaps, which starts `pivots.depth` heaps before those to be witnessed.
struct WitnessPlanes {
  BitRows slices;
  BitRows planes;
  Heap first = 0;
  ShortValue largest = 0;

  void load(HistoryView history, const DenseIndex& dense, const Pivots& pivots, Heap from, Heap to,
            std::ptrdiff_t stride);

  ValuePair rare_pair(const DenseIndex& dense, Value index) const {
    return {dense.rare_value(first, index), dense.rare_value(first + 1, index)};
  }

  // Every rare value below `largest` has a smaller index.
  Value option_count(const DenseIndex& dense) const {
    return std::min<Value>(dense.of(largest) | dense.bits_below_dropped(), largest) + 1;
  }
};

// Chooses pivots for the heaps after `size` by greedy set cover, on a sample of up to `sample` heaps before it.
// `visible` is how far into the prefix and back into the window every later heap can see.
Pivots choose_pivots(const OctalRules& rules, const DenseIndex& dense, HistoryView history, Heap size, Heap visible,
                     Heap sample, int threads);

}  // namespace grundy
