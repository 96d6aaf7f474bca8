#include "driver/terminal/play_output.h"

#include <numeric>

#include <fmt/ranges.h>

namespace grundy {
namespace {

std::string verdict(Value value, std::size_t moves, bool complete) {
  if (value == 0) return "The second player wins: the player to move has no move to a position of value 0.\n";
  const std::string count = moves == 1 ? "A winning move" : fmt::format("{} winning moves", moves);
  const std::string heading = !complete    ? count + " (--all looks for the rest)"
                              : moves == 1 ? "The only winning move"
                                           : "All " + count;
  return "The first player wins, by moving to a position of value 0.\n" + heading + ":\n";
}

std::string move_text(const Move& move) {
  if (move.leaves.empty()) return fmt::format("  {} -> nothing  (take the whole heap)\n", move.heap);
  const Heap taken = move.heap - std::accumulate(move.leaves.begin(), move.leaves.end(), Heap{0});
  const std::string how = taken == 0
                              ? "split the heap"
                              : fmt::format("take {}{}", taken, move.leaves.size() > 1 ? " and split the rest" : "");
  return fmt::format("  {} -> {}  ({})\n", move.heap, fmt::join(move.leaves, " + "), how);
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

}  // namespace

std::string solution_text(const Game& game, const std::vector<Heap>& heaps, const Solution& solution) {
  std::string text = "Game: " + game.name() + '\n';
  for (std::size_t i = 0; i < heaps.size(); ++i)
    text += fmt::format("Heap {} has value {}.\n", heaps[i], solution.values[i]);
  const std::string sum = heaps.size() > 1 ? fmt::format("{} = ", fmt::join(solution.values, " xor ")) : "";
  text += fmt::format("The position's value is the nim-sum of its heaps' values: {}{}.\n", sum, solution.value);
  text += verdict(solution.value, solution.winning_moves.size(), solution.complete);
  for (const Move& move : solution.winning_moves) text += move_text(move);
  return text;
}

std::string solution_json(const Game& game, const std::vector<Heap>& heaps, const Solution& solution) {
  const std::string fields = fmt::format(R"("position": {}, "values": {})", heaps, solution.values);
  return json_object(game.name(), fields, solution, [](const Move& move) {
    return fmt::format(R"({{"heap": {}, "leaves": {}}})", move.heap, move.leaves);
  });
}

std::string puzzle_text(const PuzzleSolution& solution) {
  std::string text = fmt::format("Game: {}\nThe position {} has value {}.\n", solution.game,
                                 fmt::join(solution.position, " "), solution.value);
  text += verdict(solution.value, solution.winning_moves.size(), solution.complete);
  for (const PuzzleMove& move : solution.winning_moves)
    text += fmt::format("  {}, leaving {}\n", move.words, fmt::join(move.to, " "));
  return text;
}

std::string puzzle_json(const PuzzleSolution& solution) {
  const auto array = [&](const std::vector<std::string>& position) {
    return solution.numeric ? fmt::format("[{}]", fmt::join(position, ", ")) : fmt::format("{}", position);
  };
  return json_object(solution.game, "\"position\": " + array(solution.position), solution,
                     [&](const PuzzleMove& move) { return "{\"to\": " + array(move.to) + '}'; });
}

}  // namespace grundy
