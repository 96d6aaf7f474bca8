// A game's values, and their check with or without hints.
#pragma once

#include "kernels/check/range_checker.h"
#include "tests/period/held_values.h"

namespace grundy {

struct Computed {
  Computed(const std::string& code, Heap size) : game(Game::parse(code)) {
    Sequence sequence(game);
    sequence.extend_to(size);
    values = HeldValues(sequence, size);
    for (Heap heap = 0; heap < size; ++heap) {
      const Value value = values.held[heap];
      if (value >= counts.size()) counts.resize(value + 1);
      ++counts[value][heap % 2];
    }
  }

  // The first of these heaps that fails, or -1.
  Heap first_failure(Range heaps, RangeChecker::Options options, Heap piece = 3000) {
    try {
      RangeChecker checker(game, values, heaps.end, {counts}, std::move(options));
      for (Heap first = heaps.first; first < heaps.end; first += piece) {
        checker.check(overlap(heaps, {first, first + piece}), {.read_to = std::min(heaps.end, first + 2 * piece)});
      }
    } catch (const Refuted& error) {
      return error.heap().value_or(-2);
    }
    return -1;
  }

  Game game;
  HeldValues values;
  std::vector<ParityCounts> counts;
};

}  // namespace grundy
