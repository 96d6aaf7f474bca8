// The head is the first lot of terms, which is tried on every index. Eight consecutive indices make a group.
#pragma once

#include "kernels/mex/slots/index_bytes.h"
#include "kernels/support/machine.h"

namespace grundy {

inline constexpr std::uint8_t kFullGroup = 255;

struct alignas(kLineBytes) Group {
  std::uint8_t marks[kSlotHeaps];  // for each heap, a bit for each index of the group that is an option
};

// Heap n has the option whose index is this term's xor that of heap n - distance.
struct HeadTerm {
  static constexpr int kTableBytes = 32;

  HeadTerm(Heap distance, Value index)
      : source(-distance),
        table(index % IndexBytes::kRowIndices * kTableBytes),
        low(index % 256 * 0x01010101U),
        row(index / IndexBytes::kRowIndices % 256 * 0x01010101U),
        whole(index * 0x00010001U) {}

  Heap source;
  std::uint32_t table;  // the offset of the lookup tables for the index's place in its row
  // The index in the forms of IndexBytes. Each is repeated, so that it can be spread over lanes cheaply.
  std::uint32_t low;
  std::uint32_t row;
  std::uint32_t whole;
};

// These two give `groups` the marks of what the terms reach. `block` points at the first lane's heap.
//
// `mark_rows` works on vectors, at a cost that grows with the groups. Their number must be even, and every index below
// IndexBytes::kIndicesInRows. `scatter_marks` takes one store for each term and heap.
void mark_rows(std::span<const HeadTerm> terms, IndexBytes block, std::span<Group> groups, bool narrow);
void scatter_marks(std::span<const HeadTerm> terms, IndexBytes block, std::span<Group> groups);

// Lets the splitting digits share one marking: lane i gets the union of the marks of the lanes i + shift. The last
// lanes, for which one of those lies past the block, end up full. One more group must follow in memory.
void share_marks(std::span<const Heap> shifts, std::span<Group> groups);

}  // namespace grundy
