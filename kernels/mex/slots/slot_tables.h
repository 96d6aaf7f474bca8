// Tries terms on many slots at once. A vector then holds many terms for one heap, where `mark_slots` has one term for
// many heaps. Each heap gets a table for each nibble of an index, with a bit for each of eight slots. An option is in a
// slot if all its nibbles have that slot's bit. Turning the vectors costs as much as four slots, and eight more slots
// then cost as much as two.
#pragma once

#include "kernels/mex/slots/slots.h"

namespace grundy {

inline constexpr std::size_t kSlotsInTable = 8;

// Does what `mark_slots` does in a block that is not narrow. Every index of the slots must be below `indices`.
void look_up_slots(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots, Value indices);

}  // namespace grundy
