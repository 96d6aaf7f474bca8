// Slots try terms for the few values that a heap still lacks, where planes try them for all.
//
// A block has up to 64 heaps, one in each lane. A slot gives each of them one open index of its own, and one compare
// tries a term for a vector of them. Most indices are soon struck, so the slots are sorted between stages of terms, and
// the later terms meet only a few. Memory: an IndexWindow, over the heaps that a term can reach back to.
#pragma once

#include "kernels/mex/slots/head.h"

namespace grundy {

// A lane with every bit set holds no index. So a narrow block cannot hold the index 255.
struct alignas(kLineBytes) Slot {
  static constexpr ShortValue kEmpty = 0xffff;

  ShortValue whole[kSlotHeaps];

  // Those of a narrow block are bytes.
  template <class Lane>
  Lane* lanes() {
    return reinterpret_cast<Lane*>(whole);
  }

  Value index(Heap lane, bool narrow) const {
    const std::uint8_t byte = reinterpret_cast<const std::uint8_t*>(whole)[lane];
    return !narrow ? whole[lane] : byte == IndexBytes::kNoByte ? kEmpty : byte;
  }
};

// Heap n has the option whose index is this term's xor that of heap n - distance.
struct SlotTerm {
  SlotTerm(Heap distance, Value index)
      : source(-distance), low(index % 256 * 0x01010101U), whole(index * 0x00010001U) {}

  Heap source;
  // The index, repeated, so that it can be spread over lanes cheaply.
  std::uint32_t low;
  std::uint32_t whole;
};

// Fills `slots` with each lane's lowest open indices, in order. The groups lose those indices.
void fill_slots(std::span<Group> groups, std::span<Slot> slots, bool narrow);

// Strikes out what the terms reach. `block` points at the first lane's heap.
void mark_slots(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots, bool narrow);

// These let the splitting digits share their terms. The first copies each slot once for each shift, with lane i moved
// to lane i + shift. The second empties a slot's lanes where a copy of them is empty, and leaves the lanes that were
// moved past the block meaningless. One more slot must follow the copies in memory.
void shift_slots(std::span<const Slot> slots, std::span<const Heap> shifts, std::span<Slot> copies, bool narrow);
void join_slots(std::span<const Slot> copies, std::span<const Heap> shifts, std::span<Slot> slots, bool narrow);

// Moves each lane's `count` lowest indices to the first slots, in order.
void sort_slots(std::span<Slot> slots, std::size_t count, bool narrow);

// How many heaps of a narrow block one vector holds on the chosen target.
int slot_lanes();

}  // namespace grundy
