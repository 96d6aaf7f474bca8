// What a run keeps an eye on while it works: its time, the signals and its lock. It also gives the signs of life.
#pragma once

#include <chrono>
#include <thread>

#include "workflow/run/request.h"
#include "workflow/run/run_status.h"

namespace grundy {

class RunWatch {
 public:
  using Clock = std::chrono::steady_clock;

  // Both must outlive this.
  RunWatch(const RunRequest& request, RunFolder& folder, Clock::time_point start);

  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  Stopped early_stop() const;
  Stopped cause_of_interruption() const { return early_stop() == Stopped::kTime ? Stopped::kTime : Stopped::kSignal; }

  // Whether to stop. Throws Error if another process has taken the folder.
  bool poll();

  // The same for checking and saving the last heaps, for which a stop waits a while.
  bool poll_patiently();

  void show_life() { folder_.show_life(status_json(status_)); }
  void note_batch(Heap size);
  void note_pace(const Pace& pace) { status_.pace = pace; }

  // Throws Interrupted, if it may stop.
  void note_reading(Heap heap, bool may_stop);

 private:
  const RunRequest& request_;
  RunFolder& folder_;
  Clock::time_point start_;
  RunStatus status_;
  double last_batch_ = 0;
  double lock_confirmed_ = 0;
  std::optional<double> stop_seen_;
};

// A proof or a deep search may read stored values for hours. `watch` hears of each read on the thread that made this,
// and may throw.
class WatchedArchive : public Archive {
 public:
  WatchedArchive(Archive& base, std::function<void(Heap)> watch) : base_(base), watch_(std::move(watch)) {}

  Ranges stored() const override { return base_.stored(); }
  void read(Heap first, std::span<Value> values) override {
    if (std::this_thread::get_id() == thread_) watch_(first);
    base_.read(first, values);
  }

 private:
  Archive& base_;
  std::function<void(Heap)> watch_;
  std::thread::id thread_ = std::this_thread::get_id();
};

}  // namespace grundy
