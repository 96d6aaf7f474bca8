// The serial part of proposing on slots: the terms whose source lies in the block itself.
#pragma once

#include "kernels/mex/slots/slots.h"
#include "kernels/support/ranges.h"

namespace grundy {

// Gives each of these lanes the lowest open index of its slots that no term reaches, in the `groups` and `members` of
// `block`. Earlier lanes must have theirs. Returns the first lane that has none left, or the end; only the lanes before
// it are right.
Heap settle_lanes(std::span<const SlotTerm> terms, IndexBytes block, std::span<const Slot> slots, bool paged,
                  Range lanes);

// The common values with those indices, for the heaps from `first` on.
void write_values(const DenseIndex& dense, IndexBytes bytes, Heap first, std::span<ShortValue> values);

}  // namespace grundy
