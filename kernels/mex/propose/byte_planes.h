// Value planes for proposing. Plane g holds a byte for each heap, with bit b set if the heap's dense index is 8g + b.
// A rare heap is a term: it shifts every plane by its distance and xors the indices with its own. One unaligned load
// therefore tries one split for a vector of heaps and eight candidates, which are the common values that the planes
// hold. The high bits of the term's index choose the plane to mark, and its low three permute the bits of each byte.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "kernels/mex/space/dense_index.h"
#include "kernels/mex/space/history_view.h"
#include "kernels/support/machine.h"

namespace grundy {

inline constexpr Heap kStepHeaps = 64;    // proposed one by one, between two visits to the planes
inline constexpr Heap kPlaneHeaps = 512;  // a block: what the far terms cover at once
inline constexpr int kMostPlanes = 8;     // so that a heap's candidates fit a word
inline constexpr std::uint8_t kNoIndex = 255;

// Rows of bytes, one for each plane. rows[plane][0] belongs to one chosen heap, and earlier heaps lie before it.
struct PlaneRows {
  std::uint8_t* first = nullptr;
  int stride = 0;  // small, so that the whole is passed in registers
  int count = 0;

  std::uint8_t* operator[](int plane) const { return first + std::ptrdiff_t{plane} * stride; }
  PlaneRows operator+(std::ptrdiff_t heaps) const { return {first + heaps, stride, count}; }
};

// Heap n has the option whose index is `index` xor that of heap n - distance.
struct Term {
  Heap distance = 0;
  Value index = 0;

  friend bool operator==(const Term&, const Term&) = default;
  friend bool operator<(const Term& a, const Term& b) {
    return std::tie(a.distance, a.index) < std::tie(b.distance, b.index);
  }
};

// Terms, sorted for the loops that mark them. The terms of one index form an IndexGroup: their bytes are ORed as they
// are, and the bits of the sum are permuted only between groups. Indices that are equal above their low three bits send
// each plane to the same plane, and form a PlaneGroup.
struct TermTable {
  struct IndexGroup {
    std::uint32_t end = 0;      // into `offsets`
    std::uint32_t permute = 0;  // afterwards, bit b moves to b xor this
  };
  struct PlaneGroup {
    std::uint32_t first_group = 0;
    std::uint32_t end_group = 0;
    std::uint32_t first_offset = 0;
    int plane_xor = 0;
  };

  TermTable() = default;
  TermTable(std::vector<Term> terms, int planes);

  std::vector<std::int32_t> offsets;  // from the bytes that a term marks to those that it reads
  std::vector<IndexGroup> index_groups;
  std::vector<PlaneGroup> plane_groups;
};

// Marks what the terms reach for one block, in the rows first_mark..end_mark-1. Works one source plane at a time,
// so that the plane stays in L1.
void mark_block(const TermTable& terms, PlaneRows planes, PlaneRows marks, int first_mark, int end_mark);

// Marks what the terms reach for one step, several planes at a time.
void mark_step(const TermTable& terms, PlaneRows planes, PlaneRows marks);

void clear_block(PlaneRows rows);

// `count` is a multiple of kStepHeaps in these.
void write_planes(const std::uint8_t* indices, Heap count, PlaneRows planes);
void mark_indices(const std::uint8_t* indices, Heap count, PlaneRows marks, int first_mark, int end_mark);
void merge_marks(PlaneRows from, Heap count, PlaneRows into);

// Sets indices[i] to the dense index of values[i] xor `other`, taken as a value of heap first + i. It is kNoIndex if
// that value is rare, or its index too large for a byte.
void index_values(const DenseIndex& dense, const ShortValue* values, ShortValue other, Heap first, Heap count,
                  std::uint8_t* indices);

// How many heaps one load covers on the chosen target.
int heaps_per_load();

}  // namespace grundy
