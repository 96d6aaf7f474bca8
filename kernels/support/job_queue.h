// Numbered jobs that any thread may take. An exception is held back, since it must not leave an OpenMP region,
// and cancels the jobs that have not started.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <utility>

namespace grundy {

class JobQueue {
 public:
  JobQueue() = default;
  JobQueue(std::int64_t count, std::function<void(std::int64_t)> job) : count_(count), job_(std::move(job)) {}

  bool has_jobs() const { return next_.load(std::memory_order_relaxed) < count_; }

  // False if none was left.
  bool run_one() noexcept {
    if (!has_jobs()) return false;
    const std::int64_t number = next_.fetch_add(1, std::memory_order_relaxed);
    if (number >= count_) return false;
    try {
      job_(number);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!error_ || number < failed_) {
        error_ = std::current_exception();
        failed_ = number;
      }
      next_.store(count_, std::memory_order_relaxed);
    }
    return true;
  }

  // Runs what is left, then throws the exception of the lowest job that failed.
  void finish(int threads);

 private:
  std::int64_t count_ = 0;
  std::function<void(std::int64_t)> job_;
  std::atomic<std::int64_t> next_ = 0;
  std::mutex mutex_;
  std::exception_ptr error_;
  std::int64_t failed_ = 0;
};

}  // namespace grundy
