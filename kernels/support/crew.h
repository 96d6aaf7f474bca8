// Many short parallel loops within one OpenMP region. A barrier would wait for every thread, even one that has lost
// its core to a neighbour; here the leader waits only for jobs that somebody has started.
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

class Crew {
 public:
  // Calls `leader` on this thread, while the others wait for its loops. Passes its exception on.
  static void lead(int threads, const std::function<void(Crew&)>& leader);

  // A crew of one.
  Crew() = default;

  int size() const { return size_; }

  // Runs job(0)..job(count - 1), and then throws the exception of one that failed. For the leader only.
  void for_each(std::int64_t count, const std::function<void(std::int64_t)>& job);

 private:
  bool run_one();

  // Jobs are numbered on from loop to loop, so that a late thread cannot take one of a loop that has ended.
  Counter offered_;
  Counter started_;
  Counter finished_;
  const std::function<void(std::int64_t)>* job_ = nullptr;
  std::int64_t first_ = 0;
  std::exception_ptr error_;
  int size_ = 1;
};

}  // namespace grundy
