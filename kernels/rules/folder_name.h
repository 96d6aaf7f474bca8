#pragma once

#include <string>

#include "grundy/game.h"

namespace grundy {

// A file name for the game: at most 100 characters from A-Z a-z 0-9 . _ -, and not starting with . or -.
// Different games get different names, even where case is ignored; a long name ends in a 128-bit hash of the whole.
// "grundy" and plain codes such as "0.77" stand for themselves. Folders on disk depend on it, so it must never change.
std::string folder_name(const Game& game);

}  // namespace grundy
