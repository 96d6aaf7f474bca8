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

void JobQueue::offer(std::int64_t count, Job job) {
  job_ = std::move(job);
  first_ = offered_.load(std::memory_order_relaxed);
  offered_.store(first_ + count, std::memory_order_release);
}

bool JobQueue::run_one() noexcept {
  const auto number = started_.claim(offered_.load(std::memory_order_acquire));
  if (!number) return false;
  std::int64_t cancelled = 0;
  try {
    job_(*number - first_);
  } catch (...) {
    cancelled = offered_ - started_.exchange(offered_);
#pragma omp critical
    if (!error_ || *number < failed_) {
      error_ = std::current_exception();
      failed_ = *number;
    }
  }
  finished_.fetch_add(1 + cancelled, std::memory_order_release);
  return true;
}

void JobQueue::finish(int threads) {
  const auto take_jobs = [this] { return run_one(); };
  if (threads > 1 && offered_ - started_ > 1) Crew::lead(threads, {}, take_jobs);
  for (Backoff backoff; finished_.load(std::memory_order_acquire) < offered_.load(std::memory_order_relaxed);) {
    if (!run_one()) backoff.wait();
  }
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void parallel_for(int threads, std::int64_t count, Job job) {
  JobQueue jobs;
  jobs.offer(count, std::move(job));
  jobs.finish(threads);
}

void Crew::lead(int threads, const std::function<void(Crew&)>& leader, const std::function<bool()>& chore) {
  Crew crew;
  std::atomic<bool> leading = leader != nullptr;
  std::exception_ptr error;  // it must not leave the region
#pragma omp parallel num_threads(threads) if (threads > 1)
  {
    try {
      if (leader && omp_get_thread_num() == 0) {
        crew.size_ = omp_get_num_threads();
        leader(crew);
        leading.store(false, std::memory_order_release);
      }
      for (Backoff backoff; !crew.failed();) {
        const bool more_to_come = leading.load(std::memory_order_acquire);
        if (crew.jobs_.run_one() || (chore && chore())) {
          backoff.reset();
        } else if (more_to_come) {
          backoff.wait();
        } else {
          break;
        }
      }
    } catch (...) {
      if (!crew.failed_.exchange(true)) error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
}

void Crew::for_each(std::int64_t count, Job job) {
  jobs_.offer(count, std::move(job));
  jobs_.finish();
}

}  // namespace grundy
