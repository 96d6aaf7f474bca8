// A mask sorts values into common and rare, so that a common option needs exactly one rare part.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "kernels/rules/octal_rules.h"

namespace grundy {

struct Mask {
  Value bits = 0;  // a value is common if it has an odd number of these bits

  // If set, the classes swap at the heaps n with n - phase odd.
  std::optional<int> phase;

  bool swaps_at(Heap heap) const { return phase && ((heap - *phase) & 1) != 0; }
  bool swaps_over(Heap removed) const { return swaps_at(removed) != swaps_at(0); }
  bool is_common(Heap heap, Value value) const { return (__builtin_parity(value & bits) != 0) != swaps_at(heap); }

  friend bool operator==(const Mask&, const Mask&) = default;
};

// How many even and how many odd heaps have one value.
using CountByParity = std::array<std::uint64_t, 2>;

struct MaskChoice {
  Mask mask;  // its bits lie below the least power of two that exceeds every counted value
  std::uint64_t rare_count = 0;
};

// The phase that a mask may have in this game: only where all splitting removals have one parity.
std::optional<int> allowed_phase(const OctalRules& rules);

// The mask that leaves the fewest heaps rare, by a Walsh-Hadamard transform of `counts`, indexed by value.
// Ties go to a mask without a phase, then to the smallest.
MaskChoice best_mask(std::span<const CountByParity> counts, std::optional<int> phase);

}  // namespace grundy
