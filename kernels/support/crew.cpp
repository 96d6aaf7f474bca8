#include "kernels/support/crew.h"

#include <omp.h>

#include <thread>
#include <utility>
#include <vector>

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

// The threads of one OpenMP region. They serve the innermost crew that its first thread leads.
class Crew::Region {
 public:
  // Set while this thread leads one, and is in none of its chores.
  static inline thread_local Region* led = nullptr;

  explicit Region(int threads) : serving_(threads) {}

  void open_for(Crew& crew, const std::function<void(Crew&)>& leader) {
#pragma omp parallel num_threads(serving_.size())
    if (omp_get_thread_num() == 0) {
      size_ = omp_get_num_threads();
      led = this;
      work_for(crew, leader);
      led = nullptr;
      closed_.store(true, std::memory_order_relaxed);
    } else {
      serve(serving_[omp_get_thread_num()].crew);
    }
  }

  void work_for(Crew& crew, const std::function<void(Crew&)>& leader) {
    crew.size_ = size_;
    crew.outer_ = innermost_.load(std::memory_order_relaxed);
    innermost_.store(&crew);
    crew.work(leader);
    innermost_.store(crew.outer_);
    for (const Serving& thread : serving_) {
      for (Backoff backoff; thread.crew.load() == &crew;) {
        if (crew.outer_ == nullptr || !crew.outer_->do_chore()) backoff.wait();
      }
    }
  }

 private:
  struct alignas(kLineBytes) Serving {
    std::atomic<Crew*> crew = nullptr;
  };

  // A thread publishes the crew that it is about to serve, and then checks that this is still the innermost one. So
  // either the crew's leader sees the thread and waits for it, or the thread sees that the leader has left.
  void serve(std::atomic<Crew*>& serving) {
    for (Backoff backoff; !closed_.load(std::memory_order_relaxed);) {
      Crew* crew = innermost_.load();
      serving.store(crew);
      if (innermost_.load() != crew) crew = nullptr;
      while (crew != nullptr && !crew->do_chore()) serving.store(crew = crew->outer_);
      const bool worked = crew != nullptr;
      serving.store(nullptr, std::memory_order_release);
      worked ? backoff.reset() : backoff.wait();
    }
  }

  AlignedVector<Serving> serving_;
  std::atomic<Crew*> innermost_ = nullptr;
  std::atomic<bool> closed_ = false;
  int size_ = 1;
};

bool Crew::attempt(const Chore& work) noexcept {
  try {
    return work();
  } catch (...) {
    if (!failed_.exchange(true)) error_ = std::current_exception();
    return false;
  }
}

bool Crew::do_chore() noexcept {
  Region* const region = std::exchange(Region::led, nullptr);
  const bool worked = chore_ && !failed() && attempt(chore_);
  Region::led = region;
  return worked;
}

void Crew::work(const std::function<void(Crew&)>& leader) noexcept {
  if (leader) attempt([&] { return leader(*this), true; });
  while (do_chore()) continue;
}

void Crew::lead(int threads, const std::function<void(Crew&)>& leader, const Chore& chore) {
  Crew crew(chore);
  if (threads > 1 && Region::led != nullptr) {
    Region::led->work_for(crew, leader);
  } else if (threads > 1 && omp_in_parallel() == 0) {
    Region(threads).open_for(crew, leader);
  } else {
    crew.work(leader);
  }
  if (crew.error_) std::rethrow_exception(crew.error_);
}

}  // namespace grundy
