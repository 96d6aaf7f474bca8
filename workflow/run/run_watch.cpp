#include "workflow/run/run_watch.h"

namespace grundy {
namespace {

constexpr double kLockSeconds = 0.2;  // between two looks at the lock file

}  // namespace

RunWatch::RunWatch(const RunRequest& request, RunFolder& folder, Clock::time_point start)
    : request_(request),
      folder_(folder),
      start_(start),
      status_{request.to, folder.index().summary.last_heap(), std::nullopt} {}

Stopped RunWatch::early_stop() const {
  if (request_.settings.interrupted && request_.settings.interrupted()) return Stopped::kSignal;
  return request_.max_seconds && seconds() >= *request_.max_seconds ? Stopped::kTime : Stopped::kNot;
}

bool RunWatch::poll() {
  if (seconds() >= lock_confirmed_ + kLockSeconds) {
    folder_.require_sole_writer();
    lock_confirmed_ = seconds();
    show_life();
  }
  return early_stop() != Stopped::kNot;
}

bool RunWatch::poll_patiently() {
  if (poll() && !stop_seen_) stop_seen_ = seconds();
  return stop_seen_ && seconds() > *stop_seen_ + request_.patience_seconds;
}

void RunWatch::note_batch(Heap size) {
  last_batch_ = seconds();
  status_.proved = size - 1;
}

void RunWatch::note_reading(Heap heap, bool may_stop) {
  if (poll() && may_stop) throw Interrupted();
  // Echoes are read for every batch, which is no stage of its own.
  if (seconds() > last_batch_ + 1) {
    request_.settings.report({"read", true}, heap, folder_.index().summary.statistics.size);
  }
}

}  // namespace grundy
