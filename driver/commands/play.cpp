#include <iostream>

#include "driver/commands/command.h"
#include "driver/terminal/play_output.h"
#include "driver/terminal/progress.h"

namespace grundy {
namespace {

ExitCode play_command(const Given& given) {
  std::optional<Progress> progress;
  const auto show = [&](const Game& game, Heap proved, Heap end) {
    if (!progress) progress.emplace(game.name(), end);
    progress->update(proved);
  };
  PlayRequest request{given["GAME"], given.texts.at("POSITION"), given.has("--all"), given.settings(), tell, show};
  StageProgress stages;
  stages.watch(request.settings);
  const Played played = play_position(request);
  progress.reset();
  stages.clear();
  std::cout << (given.has("--json") ? played_json(played) : played_text(played));
  return kDone;
}

}  // namespace

const Command kPlayCommand{
    "play",
    "Say who wins a position, and by which moves",
    "  grundy play grundy 13 14             two heaps of Grundy's Game\n"
    "  grundy play kayles 1e15              at once, by the proved period\n"
    "  grundy play runs/grundy 2^26 1000    with the values of a run\n"
    "  grundy play sticks RBBRBRB           a stick that breaks between different colours\n"
    "  grundy play mock-turtles HTTHHTHT    coins; also turtles\n"
    "  grundy play wythoff 12 19            also welter 1 4 6, and moore:2 3 5 7",
    {{Flag::kRequired, "GAME", "",
      "A heap game, a run folder, or sticks, turtles, mock-turtles, wythoff, welter or moore:K"},
     {Flag::kList, "POSITION", "", "The heaps, sticks, coins or squares"},
     {Flag::kSwitch, "--all", "", "List every winning move, up to 1,000,000, not just the first 20"},
     {Flag::kOptional, "--threads", "T", "Threads that compute values (default: as many CPUs as the game can use)"},
     {Flag::kSwitch, "--json", "", "Print the result as JSON"}},
    play_command,
};

}  // namespace grundy
