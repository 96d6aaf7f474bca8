// The moves of any take-and-break game: remove k counters from one heap, and leave the rest in non-empty parts.
// Digit k of the game's code says how many parts there may be.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grundy/game.h"
#include "grundy/types.h"

namespace grundy {

inline constexpr Heap kMaxDigits = 1024;  // after the point
inline constexpr Heap kMaxSubtrahend = 1'000'000;

// As a number of parts: this many, or any number more.
inline constexpr int kManyParts = 63;

// It restricts only the moves that leave two parts or more.
enum class Condition : std::uint8_t { kNone, kAllDifferent, kNotAllEqual, kAllEqual };

struct Digit {
  std::uint64_t part_counts = 0;  // bit h is set if h parts may be left
  Condition condition = Condition::kNone;

  bool allows(Heap parts) const { return (part_counts >> (parts < kManyParts ? parts : kManyParts) & 1) != 0; }
  int most_parts() const { return static_cast<int>(std::bit_width(part_counts | 1)) - 1; }
  friend bool operator==(const Digit&, const Digit&) = default;
};

struct Removal {
  Heap counters = 0;
  Digit digit;
};

struct Rules {
  std::string name;

  // The non-zero digits before the cycle, ascending.
  std::vector<Removal> removals;

  // Digits that repeat for ever, the first of them for the removal of `cycle_from` >= 1. Empty in a finite code.
  std::vector<Digit> cycle;
  Heap cycle_from = 0;

  Heap smallest_split = 2;  // no smaller rest may be split: 3 in Couples

  // The digit of any removal from 0 on.
  Digit digit(Heap counters) const;

  bool finite() const { return cycle.empty(); }

  // The t of the theorems: the largest removal of a finite code, and 0 if there is none.
  Heap last_digit() const { return removals.empty() ? 0 : removals.back().counters; }

  // The most parts that a move leaves; kManyParts if there is no bound.
  int most_parts() const;

  // True if a digit carries !, ? or =, and in Couples.
  bool has_conditions() const;
};

// Game::parse, for a text that may well be something else.
std::optional<Game> game_named(const std::string& text);

// Gets the parts that a move leaves, ascending. Returns false to stop.
using MoveVisitor = std::function<bool(std::span<const Heap>)>;

// What visiting a move costs, in ordinary moves.
inline Heap weight_of(std::span<const Heap> parts) { return 1 + std::ssize(parts) / 64; }

// Every move from `heap`, once each, straight from the rules: by counters removed, then by number of parts, then in
// dictionary order. Returns false if it was stopped. Time: about heap^(parts - 1) for each digit.
bool for_each_move(const Rules& rules, Heap heap, const MoveVisitor& visit);

}  // namespace grundy
