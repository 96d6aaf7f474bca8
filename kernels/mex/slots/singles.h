// A single is a slot with one open value at most. Late in the order of terms a heap has few left, and where an index
// fits a byte, one load and one compare try a term on it: half the cost of a group.
#pragma once

#include "kernels/mex/slots/slots.h"

namespace grundy {

// Fills `singles` with each lane's lowest open values, in order. `slots` lie on the first page, and lose those values.
void single_out(std::span<Slot> slots, std::span<Slot> singles);

// Goes by IndexBytes::low alone. So every index must be below 128, or else below 256 and no source rare or unknown.
void mark_singles(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> singles);

}  // namespace grundy
