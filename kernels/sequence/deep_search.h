// The search for witnesses among the splits that are not in memory.
#pragma once

#include "kernels/rules/octal_rules.h"
#include "kernels/sequence/sequence_state.h"
#include "kernels/sequence/split_source.h"

namespace grundy {

// Tries some of the parts, and strikes out those and the values that they reach. Returns the deepest witness that it
// found, or 0.
Heap search_deeper(const OctalRules& rules, Heap heap, SplitSource& splits, int threads, DeepProgress& progress);

}  // namespace grundy
