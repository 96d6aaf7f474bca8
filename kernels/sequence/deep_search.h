// A witness search through values that do not fit in memory: both parts of each split are read a piece at a time.
#pragma once

#include <optional>

#include "kernels/rules/octal_rules.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

// Searches every split of `heap` whose smaller part is at least `from`, `piece` splits at a time. The smaller part of
// one that gives `option`, or nothing. `small_parts` is read upwards and `large_parts` downwards.
std::optional<Heap> find_deep_witness(const OctalRules& rules, Heap heap, Value option, Heap from, Heap piece,
                                      ValueSource& small_parts, ValueSource& large_parts);

}  // namespace grundy
