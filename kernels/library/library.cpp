// The public functions: each drives a sequence and a period search in memory.
#include <algorithm>
#include <chrono>

#include "grundy/position.h"
#include "grundy/values.h"
#include "kernels/period/period_search.h"
#include "kernels/period/periodic_source.h"
#include "kernels/period/theorems.h"
#include "kernels/play/winning_moves.h"
#include "kernels/sequence/sequence.h"
#include "kernels/sequence/statistics.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

// How far `solve` looks for a period when a heap is too large to reach.
constexpr Heap kPeriodSearchHeaps = Heap{1} << 23;
constexpr auto kPeriodSearchTime = std::chrono::seconds(5);

void require_heap(Heap heap) {
  if (heap < 0 || heap > kMaxHeap) throw InputError("heap " + with_commas(heap) + " is not between 0 and 2^62");
}

Settings settings_of(const ComputeOptions& options, Heap whole_history) {
  if (options.threads < 1 || options.threads > kMaxThreads) {
    throw InputError("the number of threads must be between 1 and " + with_commas(kMaxThreads));
  }
  Settings settings;
  settings.threads = options.threads;
  settings.memory_bytes = options.memory_bytes;
  settings.thresholds.whole_history = std::max(settings.thresholds.whole_history, whole_history);
  return settings;
}

struct Computation {
  Computation(const Game& game, const ComputeOptions& given, Heap whole_history = 0)
      : options(given), sequence(game, settings_of(given, whole_history)), search(game) {}

  // Proves one more batch below `end`. False if there was none left, or a period makes it needless.
  bool advance(Heap end) {
    if (sequence.size() >= end || search.proof()) return false;
    sequence.advance(std::min(end, PeriodSearch::next_stop(sequence.size())));
    search.update(sequence, sequence.state());
    if (options.progress) options.progress(sequence.size() - 1);
    return true;
  }

  void finish_search() {
    if (!search.proof()) search.finish(sequence, sequence.state());
  }

  const ComputeOptions& options;
  Sequence sequence;
  PeriodSearch search;
};

// Throws InputError unless it proves one.
void require_period(Computation& computation, Heap heap) {
  const Game& game = computation.sequence.game();
  const std::string past_limit = "heap " + with_commas(heap) + " is past the limit of 2^27, and ";
  if (!coverage_of(game)) {
    throw InputError(past_limit + "no theorem here proves a period of " + quoted(game.name()) +
                     "; make a run that reaches the heap, and play from its folder");
  }

  const auto deadline = std::chrono::steady_clock::now() + kPeriodSearchTime;
  while (computation.advance(kPeriodSearchHeaps) && std::chrono::steady_clock::now() < deadline) {
  }
  computation.finish_search();
  if (computation.search.proof()) return;
  throw InputError(past_limit + "a short search proved no period of " + quoted(game.name()) +
                   "; make a run that reaches the heap or a period, and play from its folder");
}

}  // namespace

void for_each_value(const Game& game, Heap last, const std::function<void(Heap, Value)>& visit,
                    const ComputeOptions& options) {
  require_heap(last);
  Heap next = 0;
  std::vector<Value> block;
  const auto visit_until = [&](ValueSource& source, Heap end) {
    while (next < end) {
      block.resize(std::min(end - next, kBlockHeaps));
      source.read(next, block);
      for (const Value value : block) visit(next++, value);
    }
  };

  Computation computation(game, options);
  while (computation.advance(last + 1)) visit_until(computation.sequence, computation.sequence.size());
  if (const auto& proof = computation.search.proof()) {
    PeriodicSource periodic(computation.sequence, proof->period, proof->preperiod);
    visit_until(periodic, last + 1);
  }
}

Summary summarize(const Game& game, Heap last, const ComputeOptions& options) {
  require_heap(last);
  Statistics statistics;
  StatisticsSink sink(statistics);
  Computation computation(game, options);
  computation.sequence.add_sink(sink);
  while (computation.advance(last + 1)) {
  }
  computation.sequence.flush();
  computation.finish_search();

  Summary summary;
  summary.last_heap = statistics.size - 1;
  summary.signature = statistics.signature;
  summary.max_value = statistics.max_value();
  summary.max_heap = statistics.max_heap();
  for (const Occurrences& value : statistics.values) summary.histogram.push_back(value.total());
  if (const auto rare = statistics.rare(game)) {
    summary.rare_count = rare->count;
    if (rare->last >= 0) summary.last_rare = rare->last;
  }
  if (const auto& proof = computation.search.proof()) {
    summary.period = proof->period;
    summary.preperiod = proof->preperiod;
  }
  return summary;
}

Solution solve(const Game& game, const std::vector<Heap>& heaps, std::size_t max_moves, const ComputeOptions& options) {
  if (max_moves > kMaxWinningMoves)
    throw InputError("the limit is " + with_commas(kMaxWinningMoves) + " winning moves");
  Heap largest = 0;
  for (const Heap heap : heaps) {
    require_heap(heap);
    largest = std::max(largest, heap);
  }

  Computation computation(game, options, kMaxComputedHeap + 1);
  if (largest > kMaxComputedHeap) require_period(computation, largest);
  while (largest <= kMaxComputedHeap && computation.advance(largest + 1)) {
  }
  if (const auto& proof = computation.search.proof()) {
    PeriodicSource periodic(computation.sequence, proof->period, proof->preperiod);
    return solve_from(game, periodic, {proof->period, proof->preperiod}, heaps, max_moves);
  }
  return solve_from(game, computation.sequence, {}, heaps, max_moves);
}

}  // namespace grundy
