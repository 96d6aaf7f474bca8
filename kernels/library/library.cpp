// The public functions: each drives a sequence and a period search in memory.
#include "kernels/library/library.h"

#include <algorithm>
#include <chrono>

#include "kernels/period/advance.h"
#include "kernels/period/arithmetic_proof.h"
#include "kernels/period/periodic_source.h"
#include "kernels/period/theorems.h"
#include "kernels/play/boards.h"
#include "kernels/play/misere/misere.h"
#include "kernels/play/misere/subtraction.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

// How far `solve` looks for a period when a heap is too large to reach.
constexpr Heap kPeriodSearchHeaps = Heap{1} << 23;
constexpr auto kPeriodSearchTime = std::chrono::seconds(5);

// Lends `use` the values by the proved period, or returns false if none is proved. Throws InputError if the values
// outgrow their limit by heap `last`.
bool use_formula(Sequence& sequence, const PeriodSearch& search, Heap last,
                 const std::function<void(PeriodicSource&)>& use) {
  if (!search.proof()) return false;
  PeriodicSource formula(sequence, *search.proof());
  formula.require(last);
  use(formula);
  return true;
}

// Searches briefly for a period, for a heap that is too large to reach. Throws InputError unless it proves one.
void require_period(Sequence& sequence, PeriodSearch& search, Heap heap, const std::function<void()>& after_batch) {
  const Game& game = sequence.game();
  const std::string past_limit = "heap " + with_commas(heap) + " is past the limit of 2^27, and ";
  if (!coverage_of(game) && !saltus_theorem_for(game.rules())) {
    throw InputError(past_limit + "no theorem here proves a period of " + quoted(game.name()) +
                     "; make a run that reaches the heap, and play from its folder");
  }

  const auto deadline = std::chrono::steady_clock::now() + kPeriodSearchTime;
  advance_and_search(sequence, &search, kPeriodSearchHeaps, after_batch,
                     [&] { return std::chrono::steady_clock::now() < deadline; });
  search.finish(sequence, sequence.state());
  if (search.proof()) return;
  throw InputError(past_limit + "a short search proved no period of " + quoted(game.name()) +
                   "; make a run that reaches the heap or a period, and play from its folder");
}

void require_move_count(std::size_t max_moves) {
  if (max_moves <= kMaxWinningMoves) return;
  throw InputError("the limit is " + with_commas(kMaxWinningMoves) + " winning moves");
}

class ArraySink : public Sink {
 public:
  ArraySink(Heap first, std::span<Value> values) : first_(first), values_(values) {}

  Update prepare(const Chunk& chunk) override {
    const Heap skipped = std::max<Heap>(first_ - chunk.first, 0);
    if (skipped < std::ssize(chunk.values)) {
      std::ranges::copy(chunk.values.subspan(skipped), values_.begin() + (chunk.first + skipped - first_));
    }
    return nullptr;
  }

 private:
  Heap first_;
  std::span<Value> values_;
};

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
  settings.fit_threads = true;
  settings.memory_bytes = options.memory_bytes;
  return settings;
}

Summary summary_of(const Game& game, const Statistics& statistics, const std::optional<Proof>& proof) {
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
  if (if_plain(proof)) {
    summary.period = proof->period;
    summary.preperiod = proof->preperiod;
  } else if (proof) {
    summary.arithmetic = {proof->period, proof->saltus, proof->preperiod};
  }
  return summary;
}

void stream_values(Sequence& sequence, PeriodSearch search, Range heaps, const AfterBatch& after_batch,
                   const std::function<void(std::span<const Value>)>& take) {
  const auto take_until = [&](ValueSource& source, Heap end) {
    read_in_pieces(
        source, {heaps.first, end}, [&](Heap, std::span<const Value> values) { take(values); }, kChunkHeaps);
    heaps.first = std::max(heaps.first, end);
  };
  // A game that may have a saltus hands out no values before this heap. A saltus is often proved by then, and may show
  // that the range must be refused because its values grow too large.
  constexpr Heap kEarlyProofHeaps = 1024;
  const Heap held_back = saltus_theorem_for(sequence.game().rules()) ? std::min(kEarlyProofHeaps, heaps.end) : 0;
  advance_and_search(sequence, &search, heaps.end, [&] {
    after_batch(sequence);
    if (sequence.size() >= held_back) take_until(sequence, sequence.size());
  });
  use_formula(sequence, search, heaps.end - 1, [&](ValueSource& formula) { take_until(formula, heaps.end); });
}

void fill_values(const Game& game, Heap first, std::span<Value> values, const Settings& settings,
                 const std::function<void(Heap)>& progress, const AfterBatch& after_batch) {
  const Heap end = first + std::ssize(values);
  ArraySink sink(first, values);
  Sequence sequence(game, settings);
  sequence.add_sink(sink);
  PeriodSearch search(game);
  advance_and_search(sequence, &search, end, [&] {
    if (after_batch) after_batch(sequence);
    progress(sequence.size());
    settings.poll();
  });
  sequence.flush();
  use_formula(sequence, search, end - 1, [&](ValueSource& formula) {
    for (Heap heap = std::max(first, sequence.size()); heap < end; heap += kChunkHeaps) {
      formula.read(heap, values.subspan(heap - first, std::min(kChunkHeaps, end - heap)));
      settings.poll();
    }
    progress(end);
  });
}

void fill_misere_values(const Game& game, Heap first, std::span<Value> values, const Settings& settings,
                        const std::function<void(Heap)>& progress, const AfterBatch& after_batch) {
  if (is_subtraction_game(game.rules())) {
    fill_values(game, first, values, settings, progress, after_batch);
    std::ranges::transform(values, values.begin(), misere_value_of_nim_heap);
    return;
  }
  Misere search(game, {first + std::ssize(values) - 1}, [&] { settings.poll(); });
  for (Heap heap = first; heap < first + std::ssize(values); ++heap) {
    values[heap - first] = search.value({&heap, 1});
    progress(heap + 1);
  }
}

void for_each_value(const Game& game, Heap last, const std::function<void(Heap, Value)>& visit,
                    const ComputeOptions& options) {
  require_heap(last);
  Heap next = 0;
  Sequence sequence(game, settings_of(options));
  const auto report = [&](const Sequence&) { progress_of(options)(sequence.size()); };
  stream_values(sequence, PeriodSearch(game), {0, last + 1}, report, [&](std::span<const Value> values) {
    for (const Value value : values) visit(next++, value);
  });
}

Summary summarize(const Game& game, Heap last, const ComputeOptions& options) {
  require_heap(last);
  Statistics statistics;
  StatisticsSink sink(statistics);
  Sequence sequence(game, settings_of(options));
  PeriodSearch search(game);
  sequence.add_sink(sink);
  const auto report = [&] { progress_of(options)(sequence.size()); };
  advance_and_search(sequence, &search, last + 1, report);
  if (if_saltus(search.proof())) advance_and_search(sequence, nullptr, last + 1, report);
  sequence.flush();
  search.finish(sequence, sequence.state());
  return summary_of(game, statistics, search.proof());
}

Solution solve(const Game& game, const std::vector<Heap>& heaps, std::size_t max_moves, const ComputeOptions& options) {
  require_move_count(max_moves);
  std::ranges::for_each(heaps, require_heap);
  const Settings settings = settings_of(options);
  Solution solution;
  with_values(game, heaps.empty() ? 0 : std::ranges::max(heaps), settings, progress_of(options),
              [&](ValueSource& values, const PeriodicSource* formula) {
                solution = solve_from(game, values, formula, heaps, max_moves, settings);
              });
  return solution;
}

TreblecrossSolution solve_treblecross(const std::vector<std::string>& boards, std::size_t max_moves,
                                      const ComputeOptions& options) {
  require_move_count(max_moves);
  const Boards position(boards);
  return position.solve(max_moves, [&](const std::vector<Heap>& heaps) {
    position.require_computable();
    return solve(game_of_stretches(), heaps, max_moves, options);
  });
}

void with_values(const Game& game, Heap largest, Settings settings, const std::function<void(Heap)>& progress,
                 const std::function<void(ValueSource&, const PeriodicSource*)>& use) {
  settings.thresholds.whole_history = kMaxComputedHeap + 1;
  Sequence sequence(game, settings);
  PeriodSearch search(game);
  const auto report = [&] {
    progress(sequence.size());
    settings.poll();
  };
  if (largest > kMaxComputedHeap) require_period(sequence, search, largest, report);
  if (largest <= kMaxComputedHeap) advance_and_search(sequence, &search, largest + 1, report);
  const auto use_with_formula = [&](PeriodicSource& formula) { use(formula, &formula); };
  if (!use_formula(sequence, search, largest, use_with_formula)) use(sequence, nullptr);
}

}  // namespace grundy
