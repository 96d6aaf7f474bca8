#include "workflow/run/run_status.h"

#include "workflow/store/json_fields.h"
#include "workflow/verify/ledger_file.h"

namespace grundy {

Pace pace_of(const Forecast& forecast) {
  return {forecast.heaps_a_second, forecast.calming.seconds, !forecast.settled};
}

Json status_json(const RunStatus& status) {
  Json json{{"to", status.to}, {"heap", status.proved}};
  if (const auto& pace = status.pace) {
    json.update({{"rate", pace->heaps_a_second}, {"seconds_left", pace->seconds_left}, {"at_least", pace->at_least}});
  }
  return json;
}

std::optional<RunWriter> writer_of(const Path& folder) {
  const std::optional<FolderWriter> writer = find_writer(folder, kRunLock);
  if (!writer) return std::nullopt;
  try {
    const Json& json = writer->status;
    RunStatus status{integer_at(json, "to"), integer_at(json, "heap"), {}};
    if (json.contains("rate")) status.pace = Pace{json.at("rate"), json.at("seconds_left"), json.at("at_least")};
    return RunWriter{writer->name, status};
  } catch (const std::exception&) {
    return RunWriter{writer->name, std::nullopt};
  }
}

void complete_summary(RunSummary& summary, const Path& folder, const std::string& run_id, ValueSource& values) {
  summary.outcomes = outcomes_of(summary, values);
  summary.recent = recent_of(summary, values);
  summary.verified_to = ledger_standing(folder, run_id, summary.statistics).verified_to();
}

RunSummary current_summary(RunReader& run) {
  RunSummary summary = run.summary();
  complete_summary(summary, run.folder(), run.run_id(), run);
  summary.failure = last_failure(run.folder(), kRunLock);
  return summary;
}

}  // namespace grundy
