// How a run is doing between its checkpoints, for other processes to see.
#pragma once

#include "kernels/sequence/forecast/forecast.h"
#include "workflow/store/run_folder.h"
#include "workflow/store/run_reader.h"

namespace grundy {

struct Pace {
  double heaps_a_second = 0;
  double seconds_left = 0;
  bool at_least = false;
};

Pace pace_of(const Forecast& forecast);

struct RunStatus {
  Heap to = 0;
  Heap proved = 0;  // the last heap
  std::optional<Pace> pace;
};

// As it goes into the writer's sign of life.
nlohmann::ordered_json status_json(const RunStatus& status);

struct RunWriter {
  std::string name;                 // such as "process 7 on node3"
  std::optional<RunStatus> status;  // nothing at its very start
};

// The process that is writing the folder, if there is one.
std::optional<RunWriter> writer_of(const Path& folder);

// Adds to a run's summary what its index does not store. `values` need only give those that are stored.
void complete_summary(RunSummary& summary, const Path& folder, const std::string& run_id, ValueSource& values);
RunSummary current_summary(RunReader& run);

}  // namespace grundy
