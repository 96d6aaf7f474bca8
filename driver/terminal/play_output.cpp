#include "driver/terminal/play_output.h"

#include <numeric>

namespace grundy {
namespace {

template <class Items, class Spell>
std::string joined(const Items& items, std::string_view separator, Spell spell) {
  std::string text;
  for (const auto& item : items) {
    if (&item != items.data()) text += separator;
    text += spell(item);
  }
  return text;
}

template <class Number>
std::string joined(const std::vector<Number>& numbers, std::string_view separator) {
  return joined(numbers, separator, [](Number number) { return std::to_string(number); });
}

std::string spaced(const std::vector<std::string>& words) {
  return joined(words, " ", [](const std::string& word) { return word; });
}

std::string verdict(Value value, std::size_t moves, bool complete) {
  if (value == 0) return "The second player wins: the player to move has no move to a position of value 0.\n";
  const std::string count = std::to_string(moves);
  const std::string heading =
      !complete    ? (moves == 1 ? "A winning move" : count + " winning moves") + " (--all looks for the rest)"
      : moves == 1 ? "The only winning move"
                   : "All " + count + " winning moves";
  return "The first player wins, by moving to a position of value 0.\n" + heading + ":\n";
}

std::string move_text(const Move& move) {
  const Heap taken = move.heap - std::accumulate(move.leaves.begin(), move.leaves.end(), Heap{0});
  std::string text = "  " + std::to_string(move.heap) + " -> ";
  if (move.leaves.empty()) return text + "nothing  (take the whole heap)\n";
  text += joined(move.leaves, " + ") + "  (";
  if (taken == 0) return text + "split the heap)\n";
  return text + "take " + std::to_string(taken) + (move.leaves.size() > 1 ? " and split the rest)\n" : ")\n");
}

// No name, row or move holds a character that JSON must escape, so a million moves need no document in memory.
std::string json_object(const std::string& game, const std::string& fields, Value value, const std::string& moves,
                        bool complete) {
  return R"({"game": ")" + game + "\", " + fields + ", \"value\": " + std::to_string(value) + R"(, "winner": ")" +
         (value != 0 ? "first" : "second") + R"(", "winning_moves": [)" + moves +
         "], \"complete\": " + (complete ? "true" : "false") + "}\n";
}

}  // namespace

std::string solution_text(const Game& game, const std::vector<Heap>& heaps, const Solution& solution) {
  std::string text = "Game: " + game.name() + '\n';
  for (std::size_t i = 0; i < heaps.size(); ++i) {
    text += "Heap " + std::to_string(heaps[i]) + " has value " + std::to_string(solution.values[i]) + ".\n";
  }
  text += "The position's value is the nim-sum of its heaps' values: ";
  if (heaps.size() > 1) text += joined(solution.values, " xor ") + " = ";
  text += std::to_string(solution.value) + ".\n";
  text += verdict(solution.value, solution.winning_moves.size(), solution.complete);
  return text + joined(solution.winning_moves, "", move_text);
}

std::string solution_json(const Game& game, const std::vector<Heap>& heaps, const Solution& solution) {
  const std::string fields =
      "\"position\": [" + joined(heaps, ", ") + "], \"values\": [" + joined(solution.values, ", ") + ']';
  const std::string moves = joined(solution.winning_moves, ", ", [](const Move& move) {
    return "{\"heap\": " + std::to_string(move.heap) + ", \"leaves\": [" + joined(move.leaves, ", ") + "]}";
  });
  return json_object(game.name(), fields, solution.value, moves, solution.complete);
}

std::string puzzle_text(const PuzzleSolution& solution) {
  return "Game: " + solution.game + "\nThe position " + spaced(solution.position) + " has value " +
         std::to_string(solution.value) + ".\n" +
         verdict(solution.value, solution.winning_moves.size(), solution.complete) +
         joined(solution.winning_moves, "",
                [](const PuzzleMove& move) { return "  " + move.words + ", leaving " + spaced(move.to) + '\n'; });
}

std::string puzzle_json(const PuzzleSolution& solution) {
  const auto array = [&](const std::vector<std::string>& position) {
    const auto item = [&](const std::string& word) { return solution.numeric ? word : '"' + word + '"'; };
    return '[' + joined(position, ", ", item) + ']';
  };
  const std::string moves =
      joined(solution.winning_moves, ", ", [&](const PuzzleMove& move) { return "{\"to\": " + array(move.to) + '}'; });
  return json_object(solution.game, "\"position\": " + array(solution.position), solution.value, moves,
                     solution.complete);
}

}  // namespace grundy
