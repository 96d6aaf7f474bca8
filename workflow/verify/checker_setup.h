// The checker as the workflow uses it: set up from a run's summary, with the engine's hints, in stretches of steady
// length.
#pragma once

#include "kernels/check/range_checker.h"
#include "workflow/store/run_reader.h"

namespace grundy {

// How deep the run's witnesses lie, by its own account.
Heap witness_depth(const SequenceState& state);

// For the heaps below `end`. It takes its threads, its memory, its stop and its guide from the settings.
std::unique_ptr<RangeChecker> make_checker(const Game& game, const Statistics& statistics, const SequenceState& state,
                                           ValueSource& values, Heap end, const Settings& settings,
                                           RangeChecker::Options options = {});

// The splits of a heap, within the share of the memory that the checker leaves for them. `archive` must outlive them.
std::unique_ptr<SplitSource> splits_for_check(const Game& game, const SequenceState& state, Heap heap, Archive& archive,
                                              const Settings& settings);

void report_splits(const SplitsLeft& left, const Settings& settings);

// How many heaps take about a second, so that a stop need not wait.
class StretchLength {
 public:
  explicit StretchLength(int threads) : longest_(Heap{std::max(threads, 4)} << 19) {}

  Heap heaps() const { return heaps_; }

  // Times a stretch of so many heaps, and returns its seconds.
  double time(Heap heaps, const std::function<void()>& check);

 private:
  Heap longest_;
  Heap heaps_ = 1;
};

// What checking a heap costs by the wall clock, as a power of the heap.
struct CheckPace {
  double seconds = 0;
  Heap heap = 1;  // where it was measured
  int power = 0;

  double seconds_for(Range heaps) const;
};

// Checks some heaps before `end`, for a fraction of a second. Throws Refuted and Interrupted.
CheckPace measure_check(const Game& game, const Statistics& statistics, const SequenceState& state, ValueSource& values,
                        Heap end, const Settings& settings);

// Of the time that a run took, the share that recomputing it from waypoints takes.
inline constexpr double kRecomputingShare = 0.6;

// About how long a full check of these heaps of a run takes.
double check_seconds(RunReader& run, const Ranges& heaps);

}  // namespace grundy
