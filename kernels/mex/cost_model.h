// What the engine takes its work to cost. The model chooses kernels, layouts and the length of batches; no choice
// changes a value. Costs are in cycles of one core with AVX2. They are rough fits: the benchmark that is named above
// each group prints `model`, the cost by these constants, beside the cycles that it measured. docs/performance.md
// says how far apart they are.
#pragma once

#include "grundy/types.h"

namespace grundy::cost {

// The scan, for one heap. Benchmarks `scan` and `scan_by_rare`.
inline constexpr double kScanHeap = 500;           // cycles, whatever the game
inline constexpr double kScanValue = 8;            // cycles for each value up to the largest
inline constexpr double kScanRareHeap = 1.3;       // cycles for each rare heap, where they are listed
inline constexpr double kScanEarlierHeap = 0.03;   // otherwise, cycles for each earlier heap in one pass
inline constexpr double kScanValuesPerPass = 512;  // values for each further pass

// Proposing on planes, for one heap. Benchmark `proposing`.
inline constexpr double kLoad = 0.8;       // cycles to load one vector of one plane, for one term
inline constexpr double kSetByte = 1;      // cycles for each byte of a heap's set of candidates
inline constexpr double kOutlier = 500;    // cycles for an outlier,
inline constexpr double kOutlierTerm = 7;  // and for each of its terms

// Building the planes and their tables again, after a rare heap. Benchmark `restart`.
inline constexpr double kRestart = 1e6;          // cycles, with the proposals that the rare heap wastes
inline constexpr double kRestartRareHeap = 400;  // cycles for each rare heap
inline constexpr double kRestartPlaneHeap = 4;   // cycles for each heap that the planes hold

// Witnessing, for one heap. Benchmark `witnessing`.
inline constexpr double kWitnessHeap = 1;               // cycles, whatever the game
inline constexpr double kWitnessValue = 0.5;            // cycles for each value up to the largest
inline constexpr double kWitnessValuePair = 1.0 / 400;  // cycles for each pair of such values

// Searching for a witness that the pivots leave open. Benchmark `deep_search` measures kDeepSplit.
inline constexpr Heap kShallowSearch = 150;  // cycles for a search among the low bytes; an estimate
inline constexpr double kDeepSplit = 0.25;   // cycles for each split of a longer search

// Choosing pivots. Benchmark `pivots`.
inline constexpr Heap kSampledHeap = 20;            // cycles to load one heap of the sample
inline constexpr Heap kCoveredHeapsPerCycle = 128;  // heaps of the sample that one pivot is tried on
inline constexpr Heap kPassesPerRound = 32;         // a round's own work, as so many pivots
inline constexpr Heap kCountedPivotsPerCycle = 10;  // possible pivots that one open heap is compared with
inline constexpr Heap kRecountsPerPivot = 8;        // open heaps that are compared again for each pivot chosen

// The rest are chosen by judgement, and no benchmark isolates them.
inline constexpr double kBatch = 6e8;                 // cycles in a batch: about a fifth of a second
inline constexpr double kProposingMargin = 1.3;       // factor by which proposing must beat the scan
inline constexpr double kPairWithoutPivots = 1000;    // cycles for each pair of values, divided by the history's length
inline constexpr double kLayoutInUse = 0.96;          // factor that favours the present number of planes
inline constexpr double kSharedBlock = 14'000;        // cycles of far terms in a block that repay another core
inline constexpr Heap kTermsWorthACopy = 256;         // terms that repay a shifted copy of the planes
inline constexpr Heap kTermsWorthATable = 1000;       // far terms that repay a table of their own
inline constexpr Heap kMostNibbleLookups = 64;        // lookups for sixteen heaps, past which steps are faster
inline constexpr Heap kHeapsPerSearchSaved = 60'000;  // a pivot pays if it saves one search in so many heaps
inline constexpr Heap kSearchesWorthNewPivots = 10'000;  // searches saved, beyond the cost of choosing them
inline constexpr int kSearchesBeforePivots = 2;  // open heaps of a vector that are searched for, not given more pivots

inline double scan(Heap heap, Value largest) {
  return kScanHeap + kScanValue * largest + kScanEarlierHeap * heap * (1 + largest / kScanValuesPerPass);
}

inline double scan_by_rare(Heap rare_heaps, Value largest) {
  return kScanHeap + kScanValue * largest + kScanRareHeap * rare_heaps;
}

inline double witnessing(Value largest) {
  return kWitnessHeap + largest * (kWitnessValue + kWitnessValuePair * largest);
}

// What witnessing costs beyond that while the history is short: many values need many pivots to choose from.
inline double lack_of_pivots(Heap heaps, Value largest) { return kPairWithoutPivots * largest * largest / heaps; }

}  // namespace grundy::cost
