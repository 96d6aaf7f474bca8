// Threads that share work within one OpenMP region. A barrier would wait for every thread, even one that has lost
// its core to a neighbour; here a job has no owner before it starts, and only started jobs are waited for.
// Whatever a leader calls shares its work among the same threads, so one region serves many short loops in a row.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>

#include "kernels/support/machine.h"

namespace grundy {

// Spins briefly, then offers the core to others.
class Backoff {
 public:
  void wait();
  void reset() { spins_ = 0; }

 private:
  std::int64_t spins_ = 0;
};

// On a cache line of its own.
struct alignas(kLineBytes) Counter : std::atomic<std::int64_t> {
  explicit Counter(std::int64_t value = 0) : std::atomic<std::int64_t>(value) {}

  // Takes the next number, if it is below `end`.
  std::optional<std::int64_t> claim(std::int64_t end) {
    std::int64_t number = load(std::memory_order_relaxed);
    while (number < end) {
      if (compare_exchange_weak(number, number + 1, std::memory_order_relaxed)) return number;
    }
    return std::nullopt;
  }
};

using Job = std::function<void(std::int64_t)>;

// Numbered jobs that any thread may take. The first exception cancels those that have not started.
class JobQueue {
 public:
  // Offers job(0)..job(count - 1). The jobs before them must be finished.
  void offer(std::int64_t count, Job job);

  // False if none was left.
  bool run_one() noexcept;

  // Runs what is left, on up to so many threads, and waits for the jobs that others have started. Then throws the
  // exception of the lowest-numbered job that failed.
  void finish(int threads = 1);

 private:
  // Jobs are numbered on from offer to offer, so that a late thread cannot take one that has been finished.
  Counter offered_;
  Counter started_;
  Counter finished_;
  std::int64_t first_ = 0;
  Job job_;
  std::exception_ptr error_;
  std::int64_t failed_ = 0;
};

void parallel_for(int threads, std::int64_t count, Job job);

class Crew {
 public:
  using Chore = std::function<bool()>;  // says whether it found work

  // Calls `leader` on this thread, while the others call `chore`. Once the leader has returned, it calls `chore` too,
  // until that finds nothing. An exception from either is passed on.
  // Within another crew's leader, `threads` tells only whether to work alone, and idle threads do that crew's chore.
  // Within a chore, it works alone.
  static void lead(int threads, const std::function<void(Crew&)>& leader, const Chore& chore = {});

  int size() const { return size_; }

  // Whether some thread has thrown. A leader that waits for a chore must watch this.
  bool failed() const { return failed_.load(std::memory_order_relaxed); }

 private:
  class Region;

  explicit Crew(const Chore& chore) : chore_(chore) {}

  bool attempt(const Chore& work) noexcept;
  bool do_chore() noexcept;
  void work(const std::function<void(Crew&)>& leader) noexcept;

  const Chore& chore_;
  Crew* outer_ = nullptr;
  int size_ = 1;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;  // it must not leave the region
};

}  // namespace grundy
