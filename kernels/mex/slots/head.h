// The head's terms meet every group, so its slots are numbered: slot k has the group k in every lane. That allows
// cheaper loops than `mark_slots`, with the same marks.
#pragma once

#include "kernels/mex/slots/slots.h"

namespace grundy {

// With nothing marked.
void number_slots(std::span<Slot> slots);

// Where all is on the first page. Pairs cost less for few slots, and a grid for many.
void mark_pairs(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots);
void mark_grid(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots);

// On any page, by one store for each term and heap, however many the slots are.
void scatter_marks(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots);

// Lane i takes the marks of the lanes i + shift. Those that lack one of them end up full.
void share_marks(std::span<const Heap> shifts, std::span<Slot> slots);

}  // namespace grundy
