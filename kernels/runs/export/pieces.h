#pragma once

#include <algorithm>
#include <vector>

#include "driver/terminal/signals.h"
#include "kernels/sequence/settings.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

inline constexpr Heap kPieceHeaps = Heap{1} << 18;

// Calls take(first, values) for each kPieceHeaps of the range in turn. Throws Interrupted after a stop signal.
template <class Take>
void read_in_pieces(ValueSource& source, Range heaps, const Take& take) {
  std::vector<Value> values;
  for (Heap first = heaps.first; first < heaps.end; first += kPieceHeaps) {
    if (stop_requested()) throw Interrupted();
    values.resize(std::min(kPieceHeaps, heaps.end - first));
    source.read(first, values);
    take(first, std::span<const Value>(values));
  }
}

}  // namespace grundy
