// The options of small heaps, for showing where their values come from.
#pragma once

#include <map>
#include <vector>

#include "grundy/position.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

inline constexpr Heap kMaxExplainedHeap = 100'000;
inline constexpr std::size_t kMaxExplainedMoves = 200;

struct Option {
  Move move;
  std::vector<Value> values;  // of the heaps that it leaves
};

// A heap past either limit is left out.
using Explanation = std::map<Heap, std::vector<Option>>;

Explanation explain(const Game& game, ValueSource& values, const std::vector<Heap>& heaps);

}  // namespace grundy
