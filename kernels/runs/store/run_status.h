// How a run is doing between its checkpoints, for other processes to see.
#pragma once

#include "kernels/runs/system/files.h"
#include "kernels/sequence/forecast.h"

namespace grundy {

inline constexpr const char* kStatusFile = "running.json";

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

// The file exists while this does. It is only a hint, so a failure to write it is passed over.
class StatusFile {
 public:
  explicit StatusFile(const Path& folder) : path_(folder / kStatusFile) {}
  ~StatusFile();
  StatusFile(const StatusFile&) = delete;
  StatusFile& operator=(const StatusFile&) = delete;

  // Writes it, unless it did a moment ago. `seconds` count from the start of the run's call.
  void update(const RunStatus& status, double seconds);

 private:
  Path path_;
  double next_seconds_ = 0;
};

struct RunWriter {
  std::string name;                 // such as "process 7 on node3"
  std::optional<RunStatus> status;  // nothing at its very start, and from earlier versions
};

// The process that is writing the folder, if there is one.
std::optional<RunWriter> writer_of(const Path& folder);

}  // namespace grundy
