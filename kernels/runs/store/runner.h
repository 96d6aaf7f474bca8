// Starts, resumes or extends the run of one game in one folder. It prints nothing.
// Several threads may each run a folder at once.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "kernels/runs/store/retention.h"
#include "kernels/runs/store/summary.h"
#include "kernels/runs/system/files.h"
#include "kernels/sequence/settings.h"

namespace grundy {

struct RunOptions {
  Heap to = 0;               // the last heap
  std::optional<Keep> keep;  // by default as the run did last, and for a new run all
  bool find_period = true;
  double checkpoint_seconds = 300;
  std::optional<double> max_seconds;  // for this call

  // Once settings.interrupted returns true, the run saves and returns with Stopped::kSignal.
  Settings settings;

  // Tests lower these.
  std::size_t most_segments = kMostSegments;
  std::uint64_t segment_bytes = std::uint64_t{1} << 28;  // a checkpoint comes early rather than leave more to sync

  // Either may be empty. They are called on the calling thread.
  std::function<void(Heap proved)> progress;       // at the start, and after each batch
  std::function<void(const std::string&)> notice;  // one line, such as a fallback from a damaged file
};

// The value of --keep. Throws InputError.
Keep parse_keep(const std::string& text);

// Returns the committed state. A run that has nothing left to do is not written to.
// Throws InputError, with nothing changed, if the folder holds another game or something that is not a run;
// MemoryError, for the cap or a failed allocation, after it has saved the run; WrongValue, with nothing more committed;
// DamagedFile; and Error for a folder in use, a failed write, or a disk that cannot hold the run.
RunSummary run_game(const Game& game, const Path& folder, const RunOptions& options);

}  // namespace grundy
