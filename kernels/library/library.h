// What the public functions are made of.
#pragma once

#include "grundy/position.h"
#include "grundy/values.h"
#include "kernels/period/period_search.h"
#include "kernels/play/winning_moves.h"
#include "kernels/sequence/sequence.h"
#include "kernels/sequence/statistics/statistics.h"

namespace grundy {

// These two throw InputError.
void require_heap(Heap heap);
Settings settings_of(const ComputeOptions& options);

// Adapts the options' progress function to take the number of proved heaps. `options` must outlive the result.
inline std::function<void(Heap)> progress_of(const ComputeOptions& options) {
  return [&options](Heap proved) {
    if (options.progress && proved > 0) options.progress(proved - 1);
  };
}

using AfterBatch = std::function<void(const Sequence&)>;

// Takes the sequence on through the range, by its period once one is proved, and hands that to `take` in pieces.
// The range must end past the heaps that the sequence has.
void stream_values(Sequence& sequence, PeriodSearch search, Range heaps, const AfterBatch& after_batch,
                   const std::function<void(std::span<const Value>)>& take);

// Computes G(first), G(first + 1), ... in place, on idle threads. `progress` takes the number of heaps that are proved.
void fill_values(const Game& game, Heap first, std::span<Value> values, const Settings& settings,
                 const std::function<void(Heap)>& progress, const AfterBatch& after_batch = {});

// The same for misère nim-values.
void fill_misere_values(const Game& game, Heap first, std::span<Value> values, const Settings& settings,
                        const std::function<void(Heap)>& progress, const AfterBatch& after_batch = {});

// Computes the heaps up to `largest`, or proves a period, as `solve` does, and lends the values to `use`.
// `progress` takes the number of heaps that are proved.
void with_values(const Game& game, Heap largest, Settings settings, const std::function<void(Heap)>& progress,
                 const std::function<void(ValueSource&, const PeriodicSource*)>& use);

Summary summary_of(const Game& game, const Statistics& statistics, const std::optional<Proof>& proof);

}  // namespace grundy
