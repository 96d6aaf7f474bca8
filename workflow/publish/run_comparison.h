// Compares a run with another run, or with the summary of one. Signatures stand in for the values that would have to be
// recomputed.
#pragma once

#include "workflow/publish/table_comparison.h"
#include "workflow/text/text_input.h"

namespace grundy {

// Trying shifts reads a heap many times, which must not mean recomputing it.
bool is_at_hand(const RunReader& run, Heap heap);

// The other run's heap n is this one's n + shift, and the bounds count this one's heaps. Where no shift is given, the
// result may name one that fits. Without `to`, it goes as far as both runs know and either has computed. Throws
// InputError for bounds past either.
Comparison compare_runs(RunReader& run, RunReader& other, Bounds bounds, std::optional<Heap> shift);

// Whether a text starts as what `info --json` prints.
bool starts_as_summary(std::string_view text);

// Up to the summary's last signature that lies within the run and `to`. Throws InputError.
Comparison compare_summary(RunReader& run, TextInput& input, std::optional<Heap> to);

}  // namespace grundy
