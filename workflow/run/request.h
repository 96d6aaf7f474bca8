#pragma once

#include <functional>
#include <optional>

#include "grundy/run.h"
#include "kernels/sequence/forecast/forecast.h"
#include "kernels/support/messages.h"
#include "workflow/store/retention.h"

namespace grundy {

struct RunRequest {
  Heap to = 0;                 // the last heap
  std::optional<Keep> keep;    // by default as the run did last, and for a new run all
  std::optional<bool> verify;  // by default as the run did last, and for a new run not
  bool find_period = true;
  double checkpoint_seconds = 300;
  std::optional<double> max_seconds;  // for this call

  // A run that has had fewer seconds than this, over all resumes, keeps no log.
  double logged_from_seconds = 0;

  // Once settings.interrupted returns true, the run saves and returns with Stopped::kSignal.
  Settings settings;

  // Tests lower these.
  std::size_t most_segments = kMostSegments;
  double patience_seconds = 20;                          // past these, the heaps since the last checkpoint are given up
  std::uint64_t segment_bytes = std::uint64_t{1} << 28;  // a checkpoint comes early rather than leave more to sync

  // All are called on the calling thread.
  std::function<void(Heap proved)> progress;      // at the start, and after each batch; may be empty
  std::function<void(const Forecast&)> forecast;  // before some of those calls; may be empty
  Notice notice = ignore_notice;                  // one line, such as a fallback from a damaged file
};

}  // namespace grundy
