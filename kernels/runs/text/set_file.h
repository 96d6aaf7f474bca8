// Subtraction sets in files: a list, a column, or a b-file of the OEIS.
#pragma once

#include <string>

#include "grundy/game.h"

namespace grundy {

// "sub:@FILE" becomes "sub:" and the file's members, so that nothing depends on the file afterwards; so does
// "allbut:@FILE". Any other text stays as it is. Throws InputError, naming the line.
std::string with_set_read(const std::string& game);

inline Game read_game(const std::string& game) { return Game::parse(with_set_read(game)); }

}  // namespace grundy
