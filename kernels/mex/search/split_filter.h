// Tests one tile of splits for the wanted values of several heaps. The values are cut into bytes once for all of them.
// A load that crosses a cache line counts twice. So the larger parts are loaded aligned, and heaps that lie a whole
// number of vectors apart share the loads of the smaller ones.
//
// One table lookup tests a vector of splits for the wanted value of each of 16 classes; values from 4,096 on need a
// second lookup. With avx512vbmi there are 64 classes, and one lookup serves up to 16,384. More classes mean fewer
// rounds of the tiles, since a value waits until the lower ones of its class are found. Each match is checked in full.
#pragma once

#include "kernels/mex/search/open_values.h"
#include "kernels/mex/space/sparse_space.h"
#include "kernels/support/ranges.h"

namespace grundy {

inline constexpr Heap kTileSplits = 1024;
inline constexpr Heap kMostSkew = 63;          // for each rest, all tiles start up to so many parts earlier
inline constexpr Heap kMostHeapsApart = 1024;  // among those that are searched together

// The splits that a search may use: those in view whose larger part lies below `known_end`.
struct SplitsInView {
  const OctalRules& rules;
  HistoryView history;
  Heap known_end;

  // The range of their smaller parts.
  Heap first_part(Heap rest) const { return std::max<Heap>(rest - known_end + 1, 1); }
  Heap end_part(Heap rest) const { return std::min(last_part(rules, rest), history.depth(rest)) + 1; }
};

struct TileFinds {
  std::int64_t steps = 0;  // summed over the values found: the steps for which each was wanted
  Heap deepest = 0;        // the largest smaller part that was used
};

struct ActiveHeap {
  Heap heap;
  OpenValues* open;
  std::int32_t due;  // the step at which the search looks at it again; the filter sets 0 once nothing is open
};

struct ActiveHeaps {
  std::vector<ActiveHeap> heaps;  // those whose distance is a multiple of `filter_lanes` had best be neighbours
  Range among;
  bool narrow = false;  // ValueClasses::suffice_for holds for all their sets, which saves the second lookup
};

// Strikes the wanted values that the splits whose smaller part lies in the tile give.
TileFinds filter_tile(const SplitsInView& splits, Heap tile, std::int32_t step, ActiveHeaps& active);

// The splits that the chosen target tests at once.
Heap filter_lanes();

// The classes that the chosen target's table lookup can tell apart.
ValueClasses filter_classes();

// Sets bit i of `bits` where flags[i] is not 0, and clears the others.
void pack_flags(const std::uint8_t* flags, ValueBits bits);

}  // namespace grundy
