#include "kernels/support/job_queue.h"

namespace grundy {

void JobQueue::finish(int threads) {
  const bool worth_a_team = threads > 1 && count_ - next_.load() > 1;
#pragma omp parallel num_threads(threads) if (worth_a_team)
  while (run_one()) {
  }
  if (error_) std::rethrow_exception(error_);
}

}  // namespace grundy
