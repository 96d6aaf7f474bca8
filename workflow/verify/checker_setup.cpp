#include "workflow/verify/checker_setup.h"

#include <chrono>
#include <cmath>

#include "kernels/guide/learning_guide.h"
#include "kernels/sequence/split_reader.h"

namespace grundy {
namespace {

constexpr double kMeasuredSeconds = 0.1;
constexpr Heap kMostMeasuredHeaps = Heap{1} << 21;
constexpr Heap kMostMeasuredMoves = Heap{1} << 20;  // of one heap, in a game that takes the plain check

constexpr std::uint64_t kMostSplitBytes = std::uint64_t{1} << 34;

}  // namespace

Heap witness_depth(const SequenceState& state) {
  return state.space ? std::max(state.space->deepest_witness, state.space->since / 2) : 0;
}

std::unique_ptr<RangeChecker> make_checker(const Game& game, const Statistics& statistics, const SequenceState& state,
                                           ValueSource& values, Heap end, const Settings& settings,
                                           RangeChecker::Options options) {
  Outline outline{.counts = {}, .depth = witness_depth(state)};
  for (const Occurrences& value : statistics.values) outline.counts.push_back(value.count);
  for (const RareHeap& rare : state.space.value_or(SparseSpace{}).late) outline.late_rare.push_back(rare.heap);
  options.threads = crew_size(settings);
  options.stop = settings.interrupted;
  options.memory_bytes = settings.memory_bytes;
  options.guide = make_guide(options.threads);
  return std::make_unique<RangeChecker>(game, values, end, outline, std::move(options));
}

std::unique_ptr<SplitSource> splits_for_check(const Game& game, const SequenceState& state, Heap heap, Archive& archive,
                                              const Settings& settings) {
  const std::uint64_t bytes = settings.memory_bytes == 0 ? kMostSplitBytes : settings.memory_bytes / 3;
  return std::make_unique<SplitReader>(game, state, heap, archive, settings, bytes / sizeof(Short));
}

void report_splits(const SplitsLeft& left, const Settings& settings) {
  settings.report({"splits"}, left.doubt.heap / 2 - total_size(left.parts), left.doubt.heap / 2);
}

double StretchLength::time(Heap heaps, const std::function<void()>& check) {
  const auto start = std::chrono::steady_clock::now();
  check();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (seconds < 0.5) heaps_ = std::clamp((seconds < 0.05 ? 4 : 2) * heaps, heaps_, longest_);
  if (seconds > 1.5) heaps_ = (heaps_ + 1) / 2;
  return seconds;
}

double CheckPace::seconds_for(Range heaps) const {
  const auto below = [&](Heap end) {
    return std::pow(static_cast<double>(end) / static_cast<double>(heap), power + 1);
  };
  return seconds * static_cast<double>(heap) * (below(heaps.end) - below(heaps.first)) / (power + 1);
}

CheckPace measure_check(const Game& game, const Statistics& statistics, const SequenceState& state, ValueSource& values,
                        Heap end, const Settings& settings) {
  const Rules& rules = game.rules();
  const std::optional<OctalRules> octal = as_octal(game);
  if (!octal) end = last_heap_with_moves(rules, end - 1, kMostMeasuredMoves) + 1;
  const std::unique_ptr<RangeChecker> checker = make_checker(game, statistics, state, values, end, settings);
  CheckPace pace;
  pace.power = !octal ? std::clamp(rules.most_parts() - (rules.finite() ? 1 : 0), 0, 8)
                      : (octal->leave_two.empty() || checker->is_sparse() ? 0 : 1);

  // The first stretches pay for reading and learning, so the quickest counts.
  StretchLength length(1);
  Range rest{end - std::min((end + 1) / 2, kMostMeasuredHeaps), end};
  for (int long_ones = 0; rest.size() > 0 && long_ones < 2;) {
    const Range heaps = overlap(rest, {0, rest.first + length.heaps()});
    const double seconds = length.time(heaps.size(), [&] { checker->check(heaps); });
    long_ones += seconds > kMeasuredSeconds ? 1 : 0;
    const double each = seconds / static_cast<double>(heaps.size());
    if (pace.seconds == 0 || each < pace.seconds) pace = {each, std::max<Heap>(heaps.first, 1), pace.power};
    rest.first = heaps.end;
  }
  return pace;
}

double check_seconds(RunReader& run, const Ranges& heaps) {
  const RunSummary& summary = run.summary();
  const CheckPace pace =
      measure_check(run.game(), run.statistics(), summary.state, run, run.stored().front().end, run.settings());
  double seconds = 0;
  for (const Range& range : heaps) seconds += pace.seconds_for(range);
  const double recomputed = static_cast<double>(total_size(difference(heaps, run.stored())));
  return seconds +
         kRecomputingShare * summary.provenance.seconds * recomputed / static_cast<double>(run.statistics().size);
}

}  // namespace grundy
