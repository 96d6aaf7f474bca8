// Reads the values of heaps that need not be neighbours.
#pragma once

#include <ranges>
#include <vector>

#include "workflow/store/run_reader.h"

namespace grundy {

// Calls `visit` with the place and the value of each heap, until it returns false. The heaps must not descend. Those
// that lie close together are read together.
void visit_scattered(RunReader& run, const std::ranges::random_access_range auto& heaps, const auto& visit) {
  constexpr Heap kMostSkipped = 256;
  const std::ptrdiff_t count = std::ranges::ssize(heaps);
  std::vector<Value> piece;
  for (std::ptrdiff_t done = 0, end = 0; done < count;) {
    run.settings().poll();
    const Heap first = heaps[done];
    do {
      ++end;
    } while (end < count && heaps[end] - heaps[end - 1] <= kMostSkipped && heaps[end] - first < kChunkHeaps);
    piece.resize(heaps[end - 1] + 1 - first);
    run.read(first, piece);
    for (; done < end; ++done) {
      if (!visit(done, piece.at(heaps[done] - first))) return;
    }
  }
}

}  // namespace grundy
