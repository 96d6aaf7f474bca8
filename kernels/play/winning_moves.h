// The winning moves of a position: those that change one heap's value by exactly the position's nim-sum.
// Parts are tried in ascending order. Past a preperiod, a split with some part i + p has a twin with i in its place and
// a last part that is p larger. So after p parts in a row with no winning split there is none to come, and a heap of
// 10^15 costs no more than a small one.
#pragma once

#include "grundy/position.h"
#include "kernels/sequence/settings.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

// G(n + period) = G(n) for all n >= preperiod. The default claims nothing.
struct Repetition {
  Heap period = kMaxHeap;
  Heap preperiod = kMaxHeap;
};

// The search of one heap is cut short after this many parts, unless the position's first winning move is still to be
// found in it. The larger number holds when kMaxWinningMoves are asked for.
inline constexpr Heap kSearchSteps = Heap{1} << 26;
inline constexpr Heap kLongSearchSteps = Heap{1} << 31;

// `values` must hold every heap up to the largest of `heaps`. The settings may interrupt a long search.
Solution solve_from(const Game& game, ValueSource& values, Repetition repetition, const std::vector<Heap>& heaps,
                    std::size_t max_moves, const Settings& settings = {});

}  // namespace grundy
