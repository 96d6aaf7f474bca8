#include <iostream>

#include "driver/commands/command.h"
#include "driver/terminal/play_output.h"
#include "driver/terminal/progress.h"
#include "kernels/play/winning_moves.h"
#include "kernels/rules/numbers.h"
#include "kernels/rules/rules.h"
#include "kernels/runs/store/run_reader.h"

namespace grundy {
namespace {

constexpr std::size_t kShownMoves = 20;

Solution solve_by_run(RunReader& run, const std::vector<Heap>& heaps, std::size_t max_moves) {
  const auto& proved = run.summary().period;
  const Repetition repetition = proved ? Repetition{proved->period, proved->preperiod} : Repetition{};
  return solve_from(run.game(), run, repetition, heaps, max_moves);
}

Solution solve_by_computing(const Game& game, const std::vector<Heap>& heaps, Heap largest, std::size_t max_moves,
                            int threads) {
  Progress progress(game.name(), largest + 1);
  const auto show = [&](Heap last) {
    if (largest <= kMaxComputedHeap) progress.update(last + 1);
  };
  return solve(game, heaps, max_moves,
               {.threads = threads, .memory_bytes = default_memory_cap({threads}), .progress = show});
}

void require_whole_list(bool all, bool complete, std::size_t listed) {
  if (!all || complete) return;
  throw InputError((listed == kMaxWinningMoves
                        ? "--all lists at most " + with_commas(kMaxWinningMoves) + " moves, and there are more"
                        : "--all tries at most " + with_commas(kLongSearchSteps) + " moves of a heap, too few here") +
                   "; leave it out to see the first 20");
}

ExitCode play_command(const Given& given) {
  const std::string& name = given["GAME"];
  const std::vector<std::string>& position = given.texts.at("POSITION");
  const bool all = given.has("--all");
  const std::size_t max_moves = all ? kMaxWinningMoves : kShownMoves;
  const int threads = given.threads();
  if (const auto puzzle = solve_puzzle(name, position, max_moves)) {
    require_whole_list(all, puzzle->complete, puzzle->winning_moves.size());
    std::cout << (given.has("--json") ? puzzle_json(*puzzle) : puzzle_text(*puzzle));
    return kDone;
  }

  Settings settings = given.settings();
  StageProgress stages;
  stages.watch(settings);
  std::optional<RunReader> run;
  if (names_a_folder(name)) run.emplace(name, settings);
  const Game game = run && !game_named(name) ? run->game() : Game::parse(name);

  if (position.empty()) throw InputError("the position is missing; write one or more heaps, such as 13 14");
  std::vector<Heap> heaps(position.size());
  std::ranges::transform(position, heaps.begin(), [](const std::string& heap) { return parse_count(heap, "heap"); });
  for (std::size_t i = 0; i < heaps.size(); ++i) {
    if (position[i].find('+') == std::string::npos || position[i].find_first_of("^eE") != std::string::npos) continue;
    tell(quoted(position[i]) + " is taken as one heap of " + with_commas(heaps[i]) +
         "; for several heaps, put blanks between them");
  }
  const Heap largest = *std::max_element(heaps.begin(), heaps.end());

  // A name such as "grundy" means the game. A folder of that name helps only if it has what is asked.
  if (run && game_named(name) && (run->game() != game || run->last_known() < largest)) run.reset();
  if (run) run->require(largest);
  const Solution solution =
      run ? solve_by_run(*run, heaps, max_moves) : solve_by_computing(game, heaps, largest, max_moves, threads);
  stages.clear();
  require_whole_list(all, solution.complete, solution.winning_moves.size());
  std::cout << (given.has("--json") ? solution_json(game, heaps, solution) : solution_text(game, heaps, solution));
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
