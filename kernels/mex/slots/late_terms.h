// The terms of late rare heaps. An IndexWindow that reached back to their sources would be long, and nearly all unread.
// So each block indexes those sources for itself.
#pragma once

#include <functional>

#include "kernels/mex/slots/slots.h"
#include "kernels/mex/space/sparse_space.h"

namespace grundy {

// Hands `mark` the late terms of the block that starts at heap `first`, some at a time.
void mark_late_terms(const OctalRules& rules, const RareList& rare, HistoryView history, Heap first,
                     const std::function<void(std::span<const SlotTerm>, IndexBytes)>& mark);

}  // namespace grundy
