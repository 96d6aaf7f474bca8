// Compares a run with another run, or with a file of values, in flat memory.
#pragma once

#include <optional>

#include "kernels/runs/store/run_reader.h"

namespace grundy {

struct Difference {
  Heap heap = 0;
  Value value = 0;
  Value other_value = 0;
  std::int64_t line = 0;  // 0 in a run
};

struct Comparison {
  // The values that both sides have within the bounds, and the first and last of their heaps.
  std::int64_t shared = 0;
  Heap first_heap = kMaxHeap;
  Heap last_heap = -1;

  std::int64_t unchecked = 0;            // values of the other side that lie past the end of the run
  std::optional<Difference> difference;  // at the least heap
};

// Without `to`, it goes as far as both runs know and either has computed. Throws InputError for bounds past either.
Comparison compare_runs(RunReader& run, RunReader& other, Heap from, std::optional<Heap> to);

// `from` is the heap of a plain list's first value, and must then be given; other files are compared from it on.
// The heaps may come in any order. Throws InputError, also if no heap is shared.
Comparison compare_listing(RunReader& run, const Path& file, std::optional<Heap> from, std::optional<Heap> to);

}  // namespace grundy
