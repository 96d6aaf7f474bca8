// A heap's value from the definition, given the values of the heaps below it.
// Like all the checkers, this shares only the rules with the kernels that it checks.
#pragma once

#include <functional>
#include <span>

#include "kernels/rules/octal_rules.h"
#include "kernels/rules/rules.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

// Polled during long work, which then throws Interrupted. May be empty.
using StopTest = std::function<bool()>;

// Streams the two parts of every split from the two ends of the heap. Memory: 70 MB at most.
// It gives `enough` as soon as every value below that is an option.
Value value_by_all_splits(const OctalRules& rules, ValueSource& values, Heap heap, Value enough, const StopTest& stop);

// For any game: the smaller of `enough` and the value of the heap that follows `earlier`.
Value value_by_all_moves(const Rules& rules, std::span<const Value> earlier, Value enough, const StopTest& stop);

}  // namespace grundy
