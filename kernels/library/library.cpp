// The public functions: each drives a sequence and a period search in memory.
#include "kernels/library/library.h"

#include <algorithm>
#include <chrono>

#include "grundy/position.h"
#include "kernels/period/advance.h"
#include "kernels/period/periodic_source.h"
#include "kernels/period/theorems.h"
#include "kernels/play/winning_moves.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

// How far `solve` looks for a period when a heap is too large to reach.
constexpr Heap kPeriodSearchHeaps = Heap{1} << 23;
constexpr auto kPeriodSearchTime = std::chrono::seconds(5);

struct Computation {
  Computation(const Game& game, const ComputeOptions& given, const Settings& settings)
      : options(given), sequence(game, settings), search(game) {}

  void advance(Heap end, const std::function<bool()>& go_on = {}) {
    const auto report = [&] {
      if (options.progress) options.progress(sequence.size() - 1);
    };
    advance_and_search(sequence, &search, end, report, go_on);
  }

  void finish_search() { search.finish(sequence, sequence.state()); }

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
  computation.advance(kPeriodSearchHeaps, [&] { return std::chrono::steady_clock::now() < deadline; });
  computation.finish_search();
  if (computation.search.proof()) return;
  throw InputError(past_limit + "a short search proved no period of " + quoted(game.name()) +
                   "; make a run that reaches the heap or a period, and play from its folder");
}

}  // namespace

void require_heap(Heap heap) {
  if (heap < 0 || heap > kMaxHeap) throw InputError("heap " + with_commas(heap) + " is not between 0 and 2^62");
}

Settings settings_of(const ComputeOptions& options) {
  if (options.threads < 1 || options.threads > kMaxThreads) {
    throw InputError("the number of threads must be between 1 and " + with_commas(kMaxThreads));
  }
  Settings settings;
  settings.threads = options.threads;
  settings.memory_bytes = options.memory_bytes;
  return settings;
}

Summary summary_of(const Game& game, const Statistics& statistics, const std::optional<Certificate>& proof) {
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
  if (proof) {
    summary.period = proof->period;
    summary.preperiod = proof->preperiod;
  }
  return summary;
}

void for_each_value(const Game& game, Heap last, const std::function<void(Heap, Value)>& visit,
                    const ComputeOptions& options) {
  require_heap(last);
  Computation computation(game, options, settings_of(options));
  Heap next = 0;
  const auto visit_until = [&](ValueSource& source, Heap end) {
    read_in_pieces(source, {next, end}, [&](Heap, std::span<const Value> values) {
      for (const Value value : values) visit(next++, value);
    });
    return true;
  };
  Sequence& sequence = computation.sequence;
  computation.advance(last + 1, [&] { return visit_until(sequence, sequence.size()); });
  visit_until(sequence, sequence.size());
  if (const auto& proof = computation.search.proof()) {
    PeriodicSource periodic(sequence, proof->period, proof->preperiod);
    visit_until(periodic, last + 1);
  }
}

Summary summarize(const Game& game, Heap last, const ComputeOptions& options) {
  require_heap(last);
  Statistics statistics;
  StatisticsSink sink(statistics);
  Computation computation(game, options, settings_of(options));
  computation.sequence.add_sink(sink);
  computation.advance(last + 1);
  computation.sequence.flush();
  computation.finish_search();
  return summary_of(game, statistics, computation.search.proof());
}

Solution solve(const Game& game, const std::vector<Heap>& heaps, std::size_t max_moves, const ComputeOptions& options) {
  if (max_moves > kMaxWinningMoves)
    throw InputError("the limit is " + with_commas(kMaxWinningMoves) + " winning moves");
  Heap largest = 0;
  for (const Heap heap : heaps) {
    require_heap(heap);
    largest = std::max(largest, heap);
  }

  Settings settings = settings_of(options);
  settings.thresholds.whole_history = kMaxComputedHeap + 1;
  Computation computation(game, options, settings);
  if (largest > kMaxComputedHeap) require_period(computation, largest);
  if (largest <= kMaxComputedHeap) computation.advance(largest + 1);
  if (const auto& proof = computation.search.proof()) {
    PeriodicSource periodic(computation.sequence, proof->period, proof->preperiod);
    return solve_from(game, periodic, {proof->period, proof->preperiod}, heaps, max_moves);
  }
  return solve_from(game, computation.sequence, {}, heaps, max_moves);
}

}  // namespace grundy
