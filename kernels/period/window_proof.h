// The window theorem, applied at the end of a sequence. The letters are those of docs/periods.md.
#pragma once

#include <optional>

#include "kernels/period/certificate.h"
#include "kernels/sequence/sequence_state.h"

namespace grundy {

// V: so many values decide the next one, as long as it is common.
Heap deciding_length(const SparseSpace& space, Heap reach);

// W: so many values also hold its witnesses.
Heap window_length(const SparseSpace& space, Heap reach);

// Whether the engine has shown the hypotheses for the last `shift` heaps.
bool window_theorem_applies(const SequenceState& state, Heap reach, Heap shift);

// Compares the last window with the one `shift` before it. If they are equal, finds the smallest period and the exact
// preperiod, in a few ascending passes. Needs window_theorem_applies.
std::optional<Certificate> prove_by_window(ValueSource& values, const SequenceState& state, Heap reach, Heap shift);

}  // namespace grundy
