#include "kernels/check/classes.h"

#include <algorithm>
#include <limits>
#include <vector>

namespace grundy {
namespace {

// Tallies are indexed by the low bits of a value, and count the heaps that the mask's higher bits leave rare or common.
using Tallies = std::vector<std::array<std::uint64_t, 2>>;

struct CountedClasses {
  Classes classes;
  std::uint64_t rare = 0;
};

// Finds the best mask by recursion. It tries the highest undecided bit both ways, folding the tallies in half.
void search(const Tallies& tallies, const Classes& decided, CountedClasses& best) {
  const std::size_t half = tallies.size() / 2;
  if (half == 0) {
    if (tallies[0][0] < best.rare) best = {decided, tallies[0][0]};
    return;
  }
  Tallies folded(half);
  for (const int set : {0, 1}) {
    for (std::size_t low = 0; low < half; ++low) {
      for (const int kind : {0, 1}) folded[low][kind] = tallies[low][kind] + tallies[half + low][kind ^ set];
    }
    search(folded, {decided.mask | static_cast<Value>(set * half), decided.phase}, best);
  }
}

}  // namespace

bool Classes::suit(const OctalRules& rules) const {
  return !phase || std::ranges::all_of(rules.leave_two, [&](Heap removed) { return removed % 2 == *phase; });
}

std::uint64_t count_rare(const Classes& classes, std::span<const ParityCounts> counts) {
  std::uint64_t count = 0;
  for (Value value = 0; value < counts.size(); ++value) {
    for (const int parity : {0, 1}) count += classes.is_rare(parity, value) ? counts[value][parity] : 0;
  }
  return count;
}

Classes choose_classes(const OctalRules& rules, std::span<const ParityCounts> counts) {
  CountedClasses best{{}, std::numeric_limits<std::uint64_t>::max()};
  for (const Classes& unmasked : {Classes{0, std::nullopt}, Classes{0, 0}, Classes{0, 1}}) {
    if (!unmasked.suit(rules)) continue;
    Tallies tallies(std::bit_ceil(counts.size()));
    for (std::size_t value = 0; value < counts.size(); ++value) {
      for (const int parity : {0, 1}) tallies[value][unmasked.is_rare(parity, 0) ? 0 : 1] += counts[value][parity];
    }
    search(tallies, unmasked, best);
  }
  return best.classes;
}

}  // namespace grundy
