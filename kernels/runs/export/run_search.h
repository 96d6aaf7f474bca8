// Counts and finds values in a range of a run. The run's statistics rule out most heaps, and a period repeats the
// rest, so that little is read or recomputed.
#pragma once

#include <functional>
#include <vector>

#include "kernels/runs/store/run_reader.h"

namespace grundy {

// Indexed by value, up to the largest in the range.
std::vector<std::uint64_t> count_values(RunReader& run, Range heaps);

// May depend on the heap only through its parity.
using Wanted = std::function<bool(Heap heap, Value value)>;
using Found = std::function<void(Heap heap, Value value)>;

// In heap order.
void find_heaps(RunReader& run, Range heaps, const Wanted& wanted, const Found& found);

// The heaps whose value exceeds every value from heap 0 up to them, in order.
void find_records(const Statistics& statistics, Range heaps, const Found& found);

}  // namespace grundy
