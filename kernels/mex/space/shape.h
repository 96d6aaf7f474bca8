// What a sequence has shown lately, and the choice of kernels by it. No choice changes a value.
#pragma once

#include <array>
#include <limits>
#include <optional>
#include <span>

#include "kernels/mex/space/history_view.h"

namespace grundy {

// The ways to propose. If a rung is forced, pivots witness beside the planes, and stencils beside the other two.
enum class Rung { kPlanes, kSlots, kScalar };

// What a kernel costs for each heap and at each rare heap, in the cycles of cost_model.h.
struct Cost {
  double heap = 0;
  double rare_heap = 0;
  std::uint64_t bytes = 0;  // of memory that grows with the history
  double serial = 0;        // the part of `heap` that one thread does, however many there are

  double each(Heap between_rare_heaps) const { return heap + rare_heap / static_cast<double>(between_rare_heaps + 1); }

  // The cycles for one heap by the wall clock, on so many threads. The work at a rare heap counts as serial.
  double each(Heap between_rare_heaps, int threads) const {
    return each(between_rare_heaps) - heap + std::max(heap / threads, serial);
  }
};

using RungCosts = std::array<Cost, 3>;

struct Shape {
  std::span<const ShortValue> recent;
  Heap gap = kMaxHeap;  // between rare heaps
  std::uint64_t spare_bytes = std::numeric_limits<std::uint64_t>::max();
  std::optional<Rung> forced = std::nullopt;
  int threads = 1;

  // What the largest value of a block is likely to be.
  Value typical_largest() const;

  // The cheapest rung that fits in memory. The one in use stays, unless another is clearly cheaper.
  Rung cheapest(const RungCosts& costs, Rung in_use) const;
};

}  // namespace grundy
