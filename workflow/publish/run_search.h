// Counts and finds values in a range of a run. The run's statistics rule out most heaps, and a period repeats the
// rest, so that little is read or recomputed.
#pragma once

#include <vector>

#include "kernels/sequence/statistics/statistics_search.h"
#include "workflow/publish/formats.h"
#include "workflow/store/run_reader.h"

namespace grundy {

inline Wanted has_value(Value wanted) {
  return [wanted](Heap, Value value) { return value == wanted; };
}

// Indexed by value, up to the largest in the range.
std::vector<std::uint64_t> count_values(RunReader& run, Range heaps);

// The rows of the records, the zeros, the rare heaps or the exceptions, in heap order. Before the first, it throws
// InputError if the run has no such table, or does not reach the range's end.
void find_rows(RunReader& run, Table table, Range heaps, const Found& found);

// The heaps that have a value. It throws as find_rows does.
void find_positions(RunReader& run, Value value, Range heaps, const Found& found);

// Under any mask. The run must reach the range's end.
void find_rare_heaps(RunReader& run, Mask mask, Range heaps, const Found& found);

}  // namespace grundy
