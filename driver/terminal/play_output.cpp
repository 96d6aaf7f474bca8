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

std::string solution_text(const HeapSolution& solution) {
  const std::vector<Heap>& heaps = solution.heaps;
  std::string text = "Game: " + solution.game.name() + '\n';
  for (std::size_t i = 0; i < heaps.size(); ++i)
    text += fmt::format("Heap {} has value {}.\n", heaps[i], solution.values[i]);
  const std::string sum = heaps.size() > 1 ? fmt::format("{} = ", fmt::join(solution.values, " xor ")) : "";
  text += fmt::format("The position's value is the nim-sum of its heaps' values: {}{}.\n", sum, solution.value);
  text += verdict(solution.value, solution.winning_moves.size(), solution.complete);
  for (const Move& move : solution.winning_moves) text += move_text(move);
  return text;
}

std::string solution_text(const PuzzleSolution& solution) {
  std::string text = fmt::format("Game: {}\nThe position {} has value {}.\n", solution.game,
                                 fmt::join(solution.position, " "), solution.value);
  text += verdict(solution.value, solution.winning_moves.size(), solution.complete);
  for (const PuzzleMove& move : solution.winning_moves)
    text += fmt::format("  {}, leaving {}\n", move.words, fmt::join(move.to, " "));
  return text;
}

}  // namespace

std::string played_text(const Played& played) {
  return std::visit([](const auto& solution) { return solution_text(solution); }, played);
}

}  // namespace grundy
