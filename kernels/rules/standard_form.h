// The reduction of Winning Ways: while a heap of 1 has no move, every heap may be made smaller by 1.
// docs/clusters.md has the proof.
#pragma once

#include "grundy/game.h"
#include "grundy/types.h"

namespace grundy {

// The values of the original game are `shift` zeros, and then those of `game`.
struct StandardForm {
  Game game;
  Heap shift = 0;
};

// A game that is not a finite octal code is its own form. The reduction stops short at the limit on a code's length.
StandardForm standard_form(const Game& game);

}  // namespace grundy
