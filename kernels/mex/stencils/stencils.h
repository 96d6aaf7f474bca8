// A stencil covers a stretch of small parts, and has a bit for each common one that has one chosen index. Laid against
// one larger part, it shows which heaps of a block split into that part and one of the stencil's. All those splits give
// the same option. So if the index fills a tenth of the stretch, one AND finds that option for a tenth of the block. A
// block has 256 heaps, and each stencil is laid against 256 larger parts in a row.
#pragma once

#include <array>
#include <span>

#include "kernels/mex/space/dense_index.h"
#include "kernels/mex/space/history_view.h"
#include "kernels/support/machine.h"
#include "kernels/support/ranges.h"

namespace grundy {

inline constexpr Heap kStencilHeaps = 256;  // in a block; and the larger parts that a stencil is laid against

struct alignas(kLineBytes) Stencil {
  // A distance is a part plus a splitting removal. The stencil covers 2 * kStencilHeaps distances from `first_distance`
  // on, and notes those for which some such part has this index.
  Stencil(const OctalRules& rules, const DenseIndex& dense, HistoryView history, Heap first_distance, Value of_index);

  // Bit i of gaps[s] is clear if such a part lies at distance + s + i. There are eight shifted copies, so that a plain
  // load of bytes can start at any bit.
  std::uint8_t gaps[8][2 * kStencilHeaps / 8];
  Heap distance;
  ShortValue index;
};

// For each rare index, the heaps of a block that are not known to have that option.
class OpenRows {
 public:
  struct alignas(kStencilHeaps / 8) Row {
    std::array<std::uint64_t, kStencilHeaps / 64> heaps;
  };

  // Opens every rare value below the values of these heaps, which are at most kStencilHeaps.
  void open(const DenseIndex& dense, HistoryView history, Range heaps);

  // Closes what the stencils reach. The history must show their distances and a block more, before the first heap.
  void stamp(std::span<const Stencil> stencils);

  // Estimates how many open bits each stencil would close, without closing any.
  void try_out(std::span<const Stencil> stencils, std::span<int> gains);

  struct Count {
    Heap heaps = 0;
    Heap options = 0;
  };
  Count count() const;

  std::span<const Row> rows() const { return std::span(rows_).first(block_.row_count); }

  // What the vector code needs.
  struct Block {
    DenseIndex dense{Mask{}};
    Heap first = 0;
    const ShortValue* first_value = nullptr;
    Row* rows = nullptr;
    ShortValue row_count = 0;
  };
  // Splits that are of no use go to these rows. They take turns, so that no store has to wait for the one before.
  static constexpr int kSpareRows = 32;

 private:
  Block block_;
  AlignedVector<Row> rows_;
};

}  // namespace grundy
