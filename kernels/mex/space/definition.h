// By the definition: a heap's value is the mex of its options, and every move is tried.
// Time: half the heap for each splitting digit.
#pragma once

#include <span>

#include "kernels/mex/space/history_view.h"
#include "kernels/rules/octal_rules.h"

namespace grundy {

// The value of the heap that follows `earlier`, which holds G(0), G(1), ...
Value next_by_definition(const OctalRules& rules, std::span<const ShortValue> earlier);

}  // namespace grundy
