// How many threads and ranks a game's shape has work for, by the cost model.
#pragma once

#include "kernels/mex/space/shape.h"
#include "kernels/mex/space/sparse_space.h"
#include "kernels/support/peers.h"

namespace grundy {

// Past this many, more threads would shorten a heap of this cost by little.
int useful_threads(const Cost& proving, Heap between_rare_heaps);

// What a heap costs by the wall clock if the ranks share the batches on slots, given what it costs on one thread.
double shared_slots(const OctalRules& rules, const RareList& rare, const Cost& proving, Heap between_rare_heaps,
                    const Share& share);

// Whether a block of the scan from this heap on has work for all members, which outlasts their exchanges.
bool scan_suits(Heap first, double heap_cycles, const Share& share);

}  // namespace grundy
