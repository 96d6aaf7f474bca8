// Which games a survey covers.
#pragma once

#include <set>
#include <string>

#include "grundy/game.h"

namespace grundy {

inline constexpr std::size_t kMaxSurveyGames = 1 << 20;

// Canonical names, so repeats fall together.
using GameNames = std::set<std::string>;

// These throw InputError, also past kMaxSurveyGames.
void add_game(GameNames& games, const Game& game);

// A game, or a code in which each ? stands for 0-7. Before the point it stands for the legal digits, 0 and 4.
void add_pattern(GameNames& games, const std::string& pattern);

}  // namespace grundy
