// Whether the disk can hold what a run is to store.
#pragma once

#include <optional>
#include <string>

#include "kernels/sequence/value_source.h"
#include "workflow/run/request.h"
#include "workflow/system/files.h"

namespace grundy {

// Such as "2.5 GB".
std::string size_text(double bytes);

// By how well the later half of the window compresses.
double stored_bytes_a_heap(ValueSource& values, Range window);

// Each of the rest returns what to tell the user if it cannot.

// For a run whose last heaps, `window`, are in `values`.
std::optional<std::string> disk_shortage(const Path& folder, Heap to, ValueSource& values, Range window);

// For a woken run, which has `stored` so far. Going on to heap `to` takes a prefix past the rare heap, and a window
// as long.
std::optional<std::string> disk_shortage_at_waking(const Path& folder, Heap to, ValueSource& values,
                                                   const SequenceState& state, const Ranges& stored);

// For a new run. Where there is any doubt it computes for up to a second, in memory: a period may end the run early.
std::optional<std::string> disk_shortage(const Path& folder, const Game& game, const RunRequest& options);

}  // namespace grundy
