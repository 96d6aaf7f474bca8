// What a run has proved, as of one checkpoint.
#pragma once

#include <ctime>
#include <optional>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "grundy/run.h"
#include "kernels/period/apparent.h"
#include "kernels/period/outcomes.h"
#include "kernels/period/recent_values.h"
#include "kernels/sequence/sequence_state.h"
#include "kernels/sequence/statistics/statistics_search.h"

namespace grundy {

// kNot: the checkpoint was made on the way, so the run is still going, or it was killed or failed.
// kSignal: Settings::interrupted said so.
enum class Stopped { kNot, kReached, kPeriod, kTime, kSignal };

// What one call did for a run, from least to most. kStalled: it was stopped before it had added anything.
enum class Headway { kNotNeeded, kStalled, kMade };

Keep parse_keep(std::string_view text, std::string_view what);  // as the parsers of numbers.h
std::string name_of(Keep keep);
std::string name_of(Stopped stopped);  // empty for kNot

// Of the process that made the checkpoint, except for `seconds`.
struct Provenance {
  std::string version;
  std::string processor;
  std::string simd_target;
  int threads = 1;
  double seconds = 0;                              // by the wall clock, over all resumes
  std::optional<std::time_t> time = std::nullopt;  // earlier versions did not store it
};

struct RunSummary {
  explicit RunSummary(Game played) : game(std::move(played)) {}

  Game game;
  Keep keep = Keep::kAll;
  bool verifies = false;  // it checks its heaps as it goes
  Stopped stopped = Stopped::kNot;
  Statistics statistics;  // of at least one heap
  SequenceState state;
  std::optional<Proof> proof;
  std::optional<ApparentPeriod> apparent;  // looked for where a run stops without a plain period
  std::optional<OutcomePeriod> outcomes;   // not stored: see outcomes_of
  std::optional<RecentValues> recent;      // not stored: see recent_of
  std::optional<std::string> failure;      // why its last writer stopped by itself; not stored: see current_summary
  std::optional<Heap> verified_to;         // likewise: every heap up to this one has passed the full check
  Provenance provenance;
  Headway headway = Headway::kNotNeeded;  // of the call that returned this; not stored

  Heap last_heap() const { return statistics.size - 1; }
};

// For a game that only takes, and has a period.
std::optional<OutcomePeriod> outcomes_of(const RunSummary& summary, ValueSource& values);

// For an open game. It reads only the run's window, which is always stored, and gives nothing if that is too short.
std::optional<RecentValues> recent_of(const RunSummary& summary, ValueSource& values);

// Whether a proved period holds a wanted heap, so that there are infinitely many.
bool recurs(const RunSummary& run, const Wanted& wanted);
bool rare_heaps_recur(const RunSummary& run);  // under its best mask

// The one spelling that people see: "30", or "39, phase 1".
std::string mask_text(Mask mask);

// The field of that name in a summary, a plan and a data package: null without a saltus.
nlohmann::ordered_json arithmetic_json(const std::optional<Proof>& proof);

// The fields near_period, agreement and recent_values, of a summary and of a table's row.
nlohmann::ordered_json recent_json(const std::optional<RecentValues>& recent);

// One object on one line, with its newline. A run that is `running` has not stopped, whatever its checkpoint says.
std::string summary_json(const RunSummary& summary, bool running = false);

}  // namespace grundy
