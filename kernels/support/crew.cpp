#include "kernels/support/crew.h"

#include <omp.h>

#include <thread>
#include <utility>

#include <hwy/cache_control.h>

namespace grundy {

void Backoff::wait() {
  if (++spins_ < 64) {
    hwy::Pause();
  } else {
    std::this_thread::yield();
  }
}

void Crew::lead(int threads, const std::function<void(Crew&)>& leader) {
  Crew crew;
  std::atomic<bool> leading = true;
  std::exception_ptr error;
#pragma omp parallel num_threads(threads) if (threads > 1)
  {
    if (omp_get_thread_num() == 0) {
      crew.size_ = omp_get_num_threads();
      try {
        leader(crew);
      } catch (...) {
        error = std::current_exception();
      }
      leading = false;
    }
    for (Backoff backoff; leading.load(std::memory_order_relaxed);) crew.run_one() ? backoff.reset() : backoff.wait();
  }
  if (error) std::rethrow_exception(error);
}

void Crew::for_each(std::int64_t count, const std::function<void(std::int64_t)>& job) {
  job_ = &job;
  first_ = offered_.load(std::memory_order_relaxed);
  offered_.store(first_ + count, std::memory_order_release);
  for (Backoff backoff; finished_.load(std::memory_order_acquire) < first_ + count;) {
    if (!run_one()) backoff.wait();
  }
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

bool Crew::run_one() {
  const auto number = started_.claim(offered_.load(std::memory_order_acquire));
  if (!number) return false;
  try {
    (*job_)(*number - first_);
  } catch (...) {
#pragma omp critical
    error_ = std::current_exception();
  }
  finished_.fetch_add(1, std::memory_order_release);
  return true;
}

}  // namespace grundy
