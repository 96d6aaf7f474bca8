// A solved position, in words that a student can follow, or as one line of JSON.
#pragma once

#include <string>
#include <vector>

#include "grundy/position.h"
#include "kernels/play/puzzles.h"

namespace grundy {

std::string solution_text(const Game& game, const std::vector<Heap>& heaps, const Solution& solution);
std::string solution_json(const Game& game, const std::vector<Heap>& heaps, const Solution& solution);

std::string puzzle_text(const PuzzleSolution& solution);
std::string puzzle_json(const PuzzleSolution& solution);

}  // namespace grundy
