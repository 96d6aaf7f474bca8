// What the engine takes its work to cost. The model chooses kernels, layouts and the length of batches; no choice
// changes a value. Costs are in cycles of one core with AVX2. They are rough fits: the benchmark that is named above
// each group prints `model`, the cost by these constants, beside the cycles that it measured.
#pragma once

#include <algorithm>

#include "grundy/types.h"

namespace grundy::cost {

// Searching the splits of a heap. Benchmarks `scan` and `deep_search`.
inline constexpr double kScanHeap = 2000;       // cycles, whatever the game
inline constexpr Heap kMarksPerValue = 14;      // splits in a row that are marked, for each value up to the largest
inline constexpr double kMark = 1.25;           // cycles for each of those
inline constexpr Heap kPartsPerValue = 6;       // the same for the most useful parts
inline constexpr double kMarkedPart = 2;        // cycles for each of those
inline constexpr double kFilteredSplit = 0.07;  // cycles to filter one split for a value of each class
inline constexpr double kFind = 200;            // cycles for each value that the filter finds
inline constexpr double kDeepSplit = 0.15;      // cycles to compare one split with one value

// Proposing, for one heap. Benchmarks `proposing`, `head` and `stage`.
inline constexpr double kProposedHeap = 100;  // cycles, whatever the game; half as many in a narrow block
inline constexpr Value kNarrowValues = 320;   // blocks are narrow if their largest value is typically below this
inline constexpr double kScalarTerm = 3;      // cycles for one term, by the scalar method
inline constexpr double kSlotVector = 0.5;    // cycles to try one term on one vector of a slot
inline constexpr double kGroupVector = 0.72;  // the same for a group of the head
inline constexpr double kTurnedVector = 4.5;  // cycles to turn one vector of options, for the slots' tables,
inline constexpr double kTableVector = 0.21;  // and to look it up, for each slot
inline constexpr double kTableSlot = 2.5;     // cycles to enter one heap's slot in its tables
inline constexpr double kSortedSlot = 2;      // cycles to fill or sort one heap's slot
inline constexpr double kSlotsPerTerm = 5;    // slots that a term after the head is tried on, on average
inline constexpr double kValuesPerFurtherSlot = 300;  // a term is tried on one more slot for so many values
inline constexpr double kNearRounds = 4;              // rounds of guesses that the terms within a block take
inline constexpr double kSerialSlots = 12;            // serial cycles for a heap, beside the terms within a block
inline constexpr Heap kHeadPartsPerValue = 2;         // rare heaps in the head, for each value up to the largest
inline constexpr double kLoad = 1.2;                  // cycles to load one vector of one plane, for one term
inline constexpr double kDistantTerm = 1.1;           // cycles for a term beyond the planes
inline constexpr double kSetByte = 1.5;               // cycles for each byte of a heap's set of candidates
inline constexpr double kOutlier = 750;               // cycles for an outlier,
inline constexpr double kOutlierTerm = 10.5;          // and for each of its terms

// Building the planes and their tables again, after a rare heap. Benchmark `restart`.
inline constexpr double kRestart = 1e6;          // cycles, with the proposals that the rare heap wastes
inline constexpr double kRestartRareHeap = 400;  // cycles for each rare heap
inline constexpr double kRestartPlaneHeap = 4;   // cycles for each heap that the planes hold

// Witnessing, for one heap, without long searches. Benchmarks `witnessing`.
inline constexpr double kPivotValue = 0.25;         // cycles for each value up to the largest,
inline constexpr double kPivotSpread = 1.0 / 3900;  // and for that times the square of the spread
inline constexpr double kStencilHeap = 70;          // cycles, whatever the game
inline constexpr double kStencilValue = 2.2;        // cycles for each value up to the largest
inline constexpr double kStencil = 450;             // cycles to lay one stencil on one block

// Choosing pivots. Benchmark `pivots`.
inline constexpr Heap kSampledHeap = 20;            // cycles to load one heap of the sample
inline constexpr Heap kCoveredHeapsPerCycle = 128;  // heaps of the sample that one pivot is tried on
inline constexpr Heap kPassesPerRound = 32;         // a round's own work, as so many pivots
inline constexpr Heap kCountedPivotsPerCycle = 10;  // possible pivots that one open heap is compared with
inline constexpr Heap kRecountsPerPivot = 8;        // open heaps that are compared again for each pivot chosen

// The rest are chosen by judgement, and no benchmark isolates them.
inline constexpr double kBatch = 6e8;                 // cycles in a batch: about a fifth of a second
inline constexpr double kProposingMargin = 1.2;       // factor by which proposing must beat the scan
inline constexpr double kRungInUse = 0.8;             // factor that favours the present kernel
inline constexpr double kBatchStart = 30'000;         // cycles to go on after a rare heap
inline constexpr double kSinks = 5;                   // cycles to count and store a heap
inline constexpr double kExchange = 60'000;           // cycles for all ranks to exchange messages: about 20 µs
inline constexpr double kLateTerm = 2;                // factor by which a term costs more if it comes after the stages
inline constexpr double kSharingMargin = 1.2;         // factor by which all ranks must beat one
inline constexpr Heap kShallowSearch = 150;           // cycles for a search among the low bytes that succeeds
inline constexpr double kShallowSplit = 0.04;         // cycles for each split of one that does not
inline constexpr double kSearchedHeap = 250;          // cycles to search for what stencils leave of a heap,
inline constexpr double kSearchedOption = 150;        // and for each of those values
inline constexpr double kUnslottedTerm = 10;          // cycles for each term of a heap that its slots do not hold
inline constexpr double kPairWithoutPivots = 1000;    // cycles for each pair of values, divided by the history's length
inline constexpr double kLayoutInUse = 0.96;          // factor that favours the present number of planes
inline constexpr double kSharedBlock = 21'000;        // cycles of far terms in a block that repay another core
inline constexpr Heap kMostNibbleLookups = 64;        // lookups for sixteen heaps, past which steps are faster
inline constexpr Heap kHeapsPerSearchSaved = 60'000;  // a pivot pays if it saves one search in so many heaps
inline constexpr Heap kSearchesWorthNewPivots = 10'000;  // searches saved, beyond the cost of choosing them
inline constexpr int kSearchesBeforePivots = 2;  // open heaps of a vector that are searched for, not given more pivots
inline constexpr Value kValuesWorthASearch = 128;  // for each removal, past which three parts are searched, not united

inline constexpr Heap kSplitsBeforeSearching = 600;  // take as long to mark as a search takes to start

// The marks, and the finds and their waiting, which cost half as much.
inline double useful_parts(Heap digits, Value largest) { return 1.5 * kMarkedPart * kPartsPerValue * largest / digits; }

// In a shorter history, all splits are marked.
inline bool scan_takes_useful_parts(Heap heap, Heap digits, Value largest) {
  const Heap splits = heap / 2;
  return kMark * (splits - kSplitsBeforeSearching * (digits + 1)) > useful_parts(digits, largest);
}

// What it costs that one value is wanted for so many splits. It is twice its share, since classes end at different
// times.
inline double waiting(Heap splits, Value classes) { return 2 * kFilteredSplit * splits / classes; }

inline double scan(Heap heap, Heap digits, Value largest) {
  if (!scan_takes_useful_parts(heap, digits, largest)) return kScanHeap + kMark * heap / 2;
  return kScanHeap + useful_parts(digits, largest) + kFilteredSplit * digits * heap / 2;
}

inline double scalar_proposal(Heap terms) { return kProposedHeap + kScalarTerm * terms; }

// `lanes` is the number of bytes in a vector.
inline double slot_term(double slots, int lanes, bool narrow) {
  return (slots + 1) * kSlotVector / (narrow || lanes == 1 ? lanes : lanes / 2);
}

// The tables need vectors.
inline double slot_tables(double terms, double slots, int lanes) {
  return terms * (lanes == 1 ? slots + 1 : (kTurnedVector + kTableVector * slots) / lanes) + kTableSlot * slots;
}

inline double stage(double terms, double slots, int lanes, bool narrow) {
  const double compared = terms * slot_term(slots, lanes, narrow);
  return kSortedSlot * slots / (narrow ? 2 : 1) +
         (narrow ? compared : std::min(compared, slot_tables(terms, slots, lanes)));
}

inline bool head_scatters(double groups, int lanes) { return (groups + 1) * kGroupVector / lanes >= kMark; }

// With AVX-512 a group takes half the instructions, and those processors store twice as many bytes in a cycle.
inline double head_term(double groups, int lanes) {
  return (lanes == 64 ? 0.5 : 1) * (head_scatters(groups, lanes) ? kMark : (groups + 1) * kGroupVector / lanes);
}

inline double slot_proposal(Heap rare_heaps, Heap digits, Value typical, int lanes) {
  const bool narrow = typical < kNarrowValues;
  const double head = head_term(typical / 16.0 + 1, lanes) * std::min<Heap>(rare_heaps, kHeadPartsPerValue * typical);
  const double slots = kSlotsPerTerm + typical / kValuesPerFurtherSlot;
  return kProposedHeap / (narrow ? 2 : 1) + head + slot_term(slots, lanes, narrow) * rare_heaps * digits;
}

// The proposing thread's work for one heap. It tries the terms within the block in each round of guesses, and about as
// many terms from the block before, once.
inline double serial_slots(Heap near_terms, int lanes) {
  return kSerialSlots + (kNearRounds + 1) * near_terms * slot_term(kSlotsPerTerm, lanes, false);
}

// The spread is the number of frequent indices. With more of them a pivot serves fewer heaps, and their planes leave
// the cache. Making a sieve is shared among the heaps that it is likely to serve. Many values need many pivots to
// choose from, which a short history lacks.
inline double pivots(Value typical, Heap spread, Heap sample, Heap heaps) {
  const double making = sample * std::min(typical * (typical / 16.0), 10.0 * typical);
  const double value = kPivotValue + kPivotSpread * spread * spread + kPairWithoutPivots * typical / heaps;
  return value * typical + making / (3 * heaps);
}

inline double stencils(Value typical, Heap heaps) {
  const double making = 1e6 + 40'000.0 * typical;
  return kStencilHeap + kStencilValue * typical + making / heaps;
}

}  // namespace grundy::cost
