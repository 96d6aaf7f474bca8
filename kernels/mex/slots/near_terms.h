// The serial part of proposing on slots: the terms whose source lies in the block itself.
#pragma once

#include "kernels/mex/slots/slots.h"
#include "kernels/support/ranges.h"

namespace grundy {

// Gives each of these lanes the lowest index of its slots that no term reaches, and writes it into the lanes of
// `block`. Earlier lanes must have their indices already. Returns the first lane with no index left, or the end; only
// the lanes before that one are right.
Heap settle_lanes(std::span<const SlotTerm> terms, IndexBytes block, std::span<const Slot> slots, bool narrow,
                  Range lanes);

}  // namespace grundy
