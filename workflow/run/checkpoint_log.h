// A run's plain log of checkpoints, records and rare heaps. docs/running.md shows its lines.
// Nothing depends on it, so it is not synced, and a line that cannot be written or read is passed over.
#pragma once

#include <ctime>

#include "kernels/sequence/value_source.h"
#include "workflow/store/run_folder.h"
#include "workflow/system/files.h"

namespace grundy {

inline constexpr std::size_t kMostLogBytes = 1 << 20;

class CheckpointLog {
 public:
  // For one call of the runner, which finds the run as `resumed`. It writes nothing yet.
  CheckpointLog(const Path& folder, const RunSummary& resumed, Heap to);

  // Otherwise that line comes with the first checkpoint.
  void note_start();

  // After a commit. `seconds` count from the start of the call.
  void add(const RunSummary& run, ValueSource& values, double seconds);

  void note_failure(const std::string& cause);

 private:
  void append(const std::string& lines) const;

  Path path_;
  std::string start_line_;
  Heap logged_size_;
  double logged_seconds_ = 0;
};

// Where a run stood at some time.
struct Standing {
  std::optional<std::string> time;  // nothing for the time that was asked about
  Heap size = 0;
  std::optional<Heap> rare_count;
};

// At `time`, or where the log begins if that is later. Nothing without a log.
std::optional<Standing> standing_at(const Path& folder, std::time_t time);

}  // namespace grundy
