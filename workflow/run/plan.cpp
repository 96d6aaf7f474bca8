#include "workflow/run/plan.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "kernels/period/advance.h"
#include "workflow/run/disk_check.h"
#include "workflow/run/runner.h"
#include "workflow/store/chunk.h"
#include "workflow/store/retention.h"
#include "workflow/system/limits.h"
#include "workflow/verify/checker_setup.h"
#include "workflow/verify/ledger_file.h"

namespace grundy {
namespace {

// What a run takes beyond its probe, from whole runs.
constexpr double kIndexBytes = 20e3;
constexpr double kIndexBytesAValue = 0.6;  // where there are many values, they come in order and compress well
constexpr double kCheckpointMemoryBytes = 5e6;
constexpr double kCheckpointSeconds = 0.05;

constexpr double kFilesBesideValues = 3;  // two indices and the log

// Proving a late rare heap recomputes every heap before it, and so does storing them. Together that takes so many times
// what the run to that heap did. Where all values are stored, they are only read.
constexpr double kLateHeapRuns = 1.5;
constexpr double kSecondsToReadAHeap = 2e-9;

// A probe that is still rebuilding its tables after so many times its length is given up.
constexpr double kProbePatience = 3;

// Takes the time that storing every value does.
class Compressor : public Sink {
  Update prepare(const Chunk& chunk) override {
    encode_chunk(chunk, Element::kUint8);
    return {};
  }
};

double folder_bytes(const Path& folder) {
  double bytes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::error_code gone;
    const std::uintmax_t size = entry.file_size(gone);
    bytes += gone ? 0 : static_cast<double>(size);
  }
  return bytes;
}

// Under Keep::kWaypoints. The checkpoint before the last keeps its window too.
double stored_heaps(SequenceState state, Heap size, const Load& load) {
  state.size = size;
  return std::min(1.5 * load.heaps_to_resume + static_cast<double>(total_size(WaypointGrid(state).below(size))),
                  static_cast<double>(size));
}

// A checkpoint makes a segment, which stays if it holds values that are kept.
FileCounts files_of(Keep keep, SequenceState state, Heap size, double seconds, double bytes, double window_bytes) {
  const RunRequest run;
  state.size = size;
  double segments = 2 + seconds / run.checkpoint_seconds;
  if (keep == Keep::kWaypoints && window_bytes < bytes) {
    segments = std::min(segments, 3 + static_cast<double>(WaypointGrid(state).below(size).size()));
  }
  segments = std::floor(std::max(segments, bytes / static_cast<double>(run.segment_bytes)));
  FileCounts counts = files_after_merging(segments, bytes / std::max(segments - 1, 1.0));
  counts.files += kFilesBesideValues;
  if (keep == Keep::kWaypoints)
    counts.largest_bytes = std::max(counts.largest_bytes, std::min(window_bytes, bytes) / 2);
  return counts;
}

// Carries what a probe has measured on to heap `end`.
struct Estimate {
  const Plan& plan;
  const Settings& settings;
  const SequenceState& state;
  Heap end;
  Load now;
  double earlier_seconds;
  double probe_seconds;
  double memory_bytes;
  double present_bytes;
  double stored;  // heaps
  double bytes_a_heap;
  CheckPace check;
  double unchanged_seconds;  // of the engine, if the game goes on as now

  // The pace was measured on the threads of this machine. With a sparse space, it grows as the engine's work does.
  // Without one, the check of the heaps to come gains as much as the engine does if the game calms down.
  double check_seconds(Range heaps, const Need& need) const {
    const double growth =
        check.power == 0 && state.space && end > state.size ? std::sqrt(need.load.cycles / now.cycles) : 1;
    const double calmed = check.power > 0 && need.seconds < unchanged_seconds ? need.seconds / unchanged_seconds : 1;
    const Heap known = std::clamp(state.size, heaps.first, heaps.end);
    const double seconds = check.seconds_for({heaps.first, known}) + calmed * check.seconds_for({known, heaps.end});
    return seconds * growth * crew_size(settings) / settings.threads;
  }

  double disk_bytes(bool all, const Need& need) const {
    const double heaps =
        all ? static_cast<double>(end - plan.first) : std::max(stored_heaps(state, end, need.load) - stored, 0.0);
    return std::max(present_bytes, kIndexBytes) + kIndexBytesAValue * need.load.different_values + bytes_a_heap * heaps;
  }

  Resources resources(const Need& need) const {
    const bool all = plan.keep == Keep::kAll;
    Resources total{probe_seconds + need.seconds + kCheckpointSeconds,
                    memory_bytes + kCheckpointMemoryBytes + std::max(need.load.bytes - now.bytes, 0.0) +
                        (need.load.different_values - now.different_values) * kBytesAValue,
                    disk_bytes(all, need), disk_bytes(!all, need)};
    if (plan.verifies) {
      // The check takes the threads that the game cannot use.
      const double busy = std::min(1.0, static_cast<double>(need.load.useful_threads) / settings.threads);
      total.seconds = std::max(total.seconds, busy * total.seconds + check_seconds({plan.first, end}, need));
      total.memory_bytes += need.load.bytes;
    }
    total.files = files_of(plan.keep, state, end, earlier_seconds + total.seconds, total.disk_bytes,
                           bytes_a_heap * need.load.heaps_to_resume);
    total.verify_seconds = verify_seconds(need);
    return total;
  }

  double verify_seconds(const Need& need) const {
    const auto heaps = static_cast<double>(end);
    const double recomputed = plan.keep == Keep::kAll ? 0 : 1 - stored_heaps(state, end, need.load) / heaps;
    return check_seconds({0, end}, need) + kSecondsToReadAHeap * heaps / std::min(settings.threads, 2) +
           kRecomputingShare * recomputed * (earlier_seconds + probe_seconds + need.seconds);
  }

  LateRareHeap late_rare_heap() const {
    const Heap heap = end / 2;
    const double share = static_cast<double>(heap) / static_cast<double>(end - plan.first);
    const double seconds = plan.keep == Keep::kAll ? kSecondsToReadAHeap * static_cast<double>(heap)
                                                   : kLateHeapRuns * share * plan.resources.seconds;
    return {heap, seconds, std::max(plan.resources.disk_bytes, bytes_a_heap * static_cast<double>(end))};
  }
};

Plan probe(RunSummary run, const SearchState& searched, Archive* archive, double present_bytes,
           const PlanRequest& request) {
  Plan plan;
  plan.keep = request.keep.value_or(run.keep);
  plan.verifies = request.verify.value_or(run.verifies);
  plan.first = run.statistics.size;
  plan.period = run.proof;
  plan.probed = plan.first - 1;
  plan.resources.disk_bytes = plan.resources.other_disk_bytes = present_bytes;
  if (plan.period || plan.first > request.to) return plan;

  const auto start = std::chrono::steady_clock::now();
  const auto elapsed = [&] { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(); };
  std::optional<double> loaded;
  Settings settings = request.settings;
  settings.interrupted = [&] { return loaded && elapsed() > *loaded + kProbePatience * request.probe_seconds; };
  StatisticsSink statistics(run.statistics);
  Compressor compressor;
  Sequence sequence(run.game, settings, archive, run.state);
  sequence.add_sink(statistics);
  if (plan.keep == Keep::kAll) sequence.add_sink(compressor);
  PeriodSearch search(run.game, searched);
  Forecaster forecaster(sequence, settings);
  bool measured = false;
  loaded = elapsed();
  try {
    advance_and_search(
        sequence, &search, request.to + 1, [&] { measured |= forecaster.note_batch(); },
        [&] { return !measured || elapsed() < *loaded + request.probe_seconds; });
  } catch (const Interrupted&) {
    if (sequence.size() == 0) throw;
  }
  plan.probed = sequence.size() - 1;
  plan.period = search.proof();

  const double probe_seconds = elapsed();
  const Heap end = plan.period ? sequence.size() : request.to + 1;
  const Forecast forecast =
      measured ? forecaster.forecast(end, settings.threads)
               : forecaster.forecast_by_total(run.provenance.seconds + probe_seconds, end, settings.threads);
  const auto memory_bytes = static_cast<double>(peak_memory_bytes());
  loaded.reset();
  sequence.flush();
  const SequenceState state = sequence.state();
  const Estimate estimate{
      .plan = plan,
      .settings = request.settings,
      .state = state,
      .end = end,
      .now = sequence.load_at(state.size, settings.threads, Course::kUnchanged),
      .earlier_seconds = run.provenance.seconds,
      .probe_seconds = probe_seconds,
      .memory_bytes = memory_bytes,
      .present_bytes = present_bytes,
      .stored = archive != nullptr ? static_cast<double>(total_size(archive->stored())) : 0,
      .bytes_a_heap = stored_bytes_a_heap(sequence, state.window()),
      .check = measure_check(run.game, run.statistics, state, sequence, state.size, request.settings),
      .unchanged_seconds = forecast.unchanged.seconds};
  plan.resources = estimate.resources(forecast.calming);
  if (state.space && end > state.size) plan.last_rare = state.space->last_rare;
  plan.useful_threads = forecast.calming.load.useful_threads;
  if (!forecast.settled && end > state.size) plan.unchanged = estimate.resources(forecast.unchanged);
  if (plan.last_rare && end / 4 > state.size) plan.late = estimate.late_rare_heap();
  return plan;
}

}  // namespace

Plan plan_new_run(const Game& game, const PlanRequest& request) {
  return probe(RunSummary(game), {}, nullptr, 0, request);
}

Plan plan_extension(RunReader& run, const PlanRequest& request) {
  Plan plan = probe(run.summary(), run.index().period_search.value_or(SearchState{}), &run, folder_bytes(run.folder()),
                    request);
  const Ranges all{{0, run.statistics().size}};
  if (plan.resources.verify_seconds == 0) plan.resources.verify_seconds = check_seconds(run, all);
  const Ranges lacking = difference(all, ledger_standing(run).passed);
  if (plan.verifies && !lacking.empty()) {
    const double catching_up = check_seconds(run, lacking);
    plan.resources.seconds += catching_up;
    if (plan.unchanged) plan.unchanged->seconds += catching_up;
  }
  return plan;
}

}  // namespace grundy
