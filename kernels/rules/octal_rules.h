// The moves of a game on the tuned path: at most two heaps are left, after one of finitely many removals.
#pragma once

#include <optional>
#include <vector>

#include "grundy/game.h"
#include "grundy/types.h"

namespace grundy {

struct OctalRules {
  // Each list holds removals k, in ascending order.
  std::vector<Heap> leave_none;  // a heap of exactly k may be taken whole
  std::vector<Heap> leave_one;   // k >= 1 may be taken from a larger heap
  std::vector<Heap> leave_two;   // k >= 0 may be taken, and the rest split in two

  bool unequal = false;                 // the two parts must differ, as in Grundy's Game
  Heap smallest_split = 2;              // no smaller rest may be split: 3 in Couples
  std::optional<Heap> leave_none_from;  // every heap from this one on may be taken whole, as in 0.6[1]

  // The t of the theorems: the largest listed removal. Heaps above it all have the same kinds of move.
  Heap last_digit = 0;
};

// Nothing if the game is not of this kind.
std::optional<OctalRules> as_octal(const Game& game);

}  // namespace grundy
