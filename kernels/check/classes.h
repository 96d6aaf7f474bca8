// The checkers' own division of heaps into rare and common. A poor one costs time, never correctness.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "kernels/rules/octal_rules.h"

namespace grundy {

// How many even and how many odd heaps have one value.
using ParityCounts = std::array<std::uint64_t, 2>;

struct Classes {
  Value mask = 0;
  std::optional<int> phase;

  bool is_rare(Heap heap, Value value) const {
    return (__builtin_parity(value & mask) + (phase ? heap + *phase : 0)) % 2 == 0;
  }

  // Whether two common parts always make a rare option in this game.
  bool suit(const OctalRules& rules) const;

  friend bool operator==(const Classes&, const Classes&) = default;
};

// `counts` is indexed by value.
std::uint64_t count_rare(const Classes& classes, std::span<const ParityCounts> counts);

// Classes that suit the game and leave few heaps rare.
Classes choose_classes(const OctalRules& rules, std::span<const ParityCounts> counts);

}  // namespace grundy
