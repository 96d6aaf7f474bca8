// Who wins a position of several heaps, and how.
#pragma once

#include <cstddef>
#include <vector>

#include "grundy/game.h"
#include "grundy/types.h"
#include "grundy/values.h"

namespace grundy {

// `solve` computes values up to this heap. A larger one needs a period that a few seconds' work can prove.
inline constexpr Heap kMaxComputedHeap = Heap{1} << 27;

inline constexpr std::size_t kMaxWinningMoves = 1'000'000;

struct Move {
  Heap heap = 0;
  std::vector<Heap> leaves;  // ascending; empty if the whole heap is taken

  friend bool operator==(const Move&, const Move&) = default;
};

struct Solution {
  std::vector<Value> values;  // one for each heap
  Value value = 0;            // their nim-sum

  // By heap as given, then by counters removed, then by number of parts. Equal heaps count once.
  std::vector<Move> winning_moves;

  // False if there are more winning moves than were asked for, or a search of a huge heap was cut short.
  bool complete = true;

  bool first_player_wins() const { return value != 0; }
};

// If the first player wins and max_moves > 0, there is at least one winning move. Throws InputError past a limit.
Solution solve(const Game& game, const std::vector<Heap>& heaps, std::size_t max_moves = 20,
               const ComputeOptions& options = {});

}  // namespace grundy
