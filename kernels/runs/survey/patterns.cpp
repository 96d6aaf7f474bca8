#include "kernels/runs/survey/patterns.h"

#include <string_view>
#include <vector>

#include "grundy/errors.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

std::string limit_text() { return "the limit of " + with_commas(kMaxSurveyGames) + " games in one survey"; }

}  // namespace

void add_game(GameNames& games, const Game& game) {
  games.insert(game.name());
  if (games.size() > kMaxSurveyGames) throw InputError("the games asked for pass " + limit_text());
}

void add_pattern(GameNames& games, const std::string& pattern) {
  struct Wildcard {
    std::size_t place;
    std::string_view digits;
  };
  std::vector<Wildcard> wildcards;
  std::size_t count = 1;
  for (std::size_t place = 0; place < pattern.size(); ++place) {
    if (pattern[place] != '?') continue;
    wildcards.push_back({place, place == pattern.find_first_not_of(' ') ? "04" : "01234567"});
    count *= wildcards.back().digits.size();
    if (count > kMaxSurveyGames) throw InputError("pattern " + quoted(pattern) + " passes " + limit_text());
  }

  std::string code = pattern;
  for (std::size_t number = 0; number < count; ++number) {
    std::size_t rest = number;
    for (const auto& [place, digits] : wildcards) {
      code[place] = digits[rest % digits.size()];
      rest /= digits.size();
    }
    try {
      add_game(games, Game::parse(code));
    } catch (const InputError& error) {
      if (wildcards.empty()) throw;
      throw InputError("pattern " + quoted(pattern) + ": " + error.what());
    }
  }
}

}  // namespace grundy
