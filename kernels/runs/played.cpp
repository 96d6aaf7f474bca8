#include "kernels/runs/played.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "kernels/library/library.h"
#include "kernels/play/winning_moves.h"
#include "kernels/rules/numbers.h"
#include "kernels/rules/rules.h"
#include "kernels/runs/store/run_reader.h"
#include "kernels/runs/system/limits.h"

namespace grundy {
namespace {

constexpr std::size_t kShownMoves = 20;

std::vector<Heap> heaps_of(const PlayRequest& request) {
  if (request.position.empty()) throw InputError("the position is missing; write one or more heaps, such as 13 14");
  std::vector<Heap> heaps(request.position.size());
  std::ranges::transform(request.position, heaps.begin(),
                         [](const std::string& text) { return parse_count(text, "heap"); });
  for (std::size_t i = 0; i < heaps.size(); ++i) {
    const std::string& text = request.position[i];
    if (text.find('+') == std::string::npos || text.find_first_of("^eE") != std::string::npos) continue;
    request.notice(quoted(text) + " is taken as one heap of " + with_commas(heaps[i]) +
                   "; for several heaps, put blanks between them");
  }
  return heaps;
}

HeapSolution solve_heaps(const PlayRequest& request, std::size_t max_moves) {
  const std::string& name = request.name;
  std::optional<RunReader> run;
  if (names_a_folder(name)) run.emplace(name, request.settings);
  const Game game = run && !game_named(name) ? run->game() : Game::parse(name);
  const std::vector<Heap> heaps = heaps_of(request);
  const Heap largest = std::ranges::max(heaps);

  // A name such as "grundy" means the game. A folder of that name helps only if it has what is asked.
  if (run && (!game_named(name) || (run->game() == game && run->last_known() >= largest))) {
    run->require(largest);
    const auto& proved = run->summary().period;
    const Repetition repetition = proved ? Repetition{proved->period, proved->preperiod} : Repetition{};
    return {solve_from(game, *run, repetition, heaps, max_moves, request.settings), game, heaps};
  }
  Settings settings = request.settings;
  settings.memory_bytes = default_memory_cap({settings.threads});
  const auto progress = [&](Heap proved) {
    if (request.progress && largest <= kMaxComputedHeap) request.progress(game, proved, largest + 1);
  };
  return {solve_with(game, heaps, max_moves, settings, progress), game, heaps};
}

template <class Solved>
Solved whole_if(bool all_moves, Solved solved) {
  if (!all_moves || solved.complete) return solved;
  throw InputError(setting_text("all") +
                   (solved.winning_moves.size() == kMaxWinningMoves
                        ? " lists at most " + with_commas(kMaxWinningMoves) + " moves, and there are more"
                        : " tries at most " + with_commas(kLongSearchSteps) + " moves of a heap, too few here") +
                   "; leave it out to see the first 20");
}

// No name, row or move holds a character that JSON must escape, so a million moves need no document in memory.
template <class Solved, class MoveJson>
std::string json_object(const std::string& game, const std::string& fields, const Solved& solved, MoveJson move_json) {
  std::string moves;
  for (const auto& move : solved.winning_moves) moves += (moves.empty() ? "" : ", ") + move_json(move);
  return fmt::format(R"({{"game": "{}", {}, "value": {}, "winner": "{}", "winning_moves": [{}], "complete": {}}})",
                     game, fields, solved.value, solved.value != 0 ? "first" : "second", moves, solved.complete) +
         '\n';
}

std::string json_of(const HeapSolution& solution) {
  const std::string fields = fmt::format(R"("position": {}, "values": {})", solution.heaps, solution.values);
  return json_object(solution.game.name(), fields, solution, [](const Move& move) {
    return fmt::format(R"({{"heap": {}, "leaves": {}}})", move.heap, move.leaves);
  });
}

std::string json_of(const PuzzleSolution& solution) {
  const auto array = [&](const std::vector<std::string>& position) {
    return solution.numeric ? fmt::format("[{}]", fmt::join(position, ", ")) : fmt::format("{}", position);
  };
  return json_object(solution.game, "\"position\": " + array(solution.position), solution,
                     [&](const PuzzleMove& move) { return "{\"to\": " + array(move.to) + '}'; });
}

}  // namespace

Played play_position(const PlayRequest& request) {
  const std::size_t max_moves = request.all_moves ? kMaxWinningMoves : kShownMoves;
  const auto poll = [&] { request.settings.poll(); };
  if (auto puzzle = solve_puzzle(request.name, request.position, max_moves, poll)) {
    return whole_if(request.all_moves, std::move(*puzzle));
  }
  return whole_if(request.all_moves, solve_heaps(request, max_moves));
}

std::string played_json(const Played& played) {
  return std::visit([](const auto& solution) { return json_of(solution); }, played);
}

}  // namespace grundy
