#include "kernels/sequence/pipeline.h"

#include <omp.h>

#include "kernels/support/crew.h"

namespace grundy {
namespace {

class Pipeline {
 public:
  Pipeline(const PlaneBatch& batch, Proposer& proposer, const Witnesser* witnesser, JobQueue& side_jobs)
      : batch_(batch),
        proposer_(proposer),
        witnesser_(witnesser),
        side_jobs_(side_jobs),
        lookahead_(proposer.plan().lookahead),
        slices_(proposer.plan().slices),
        end_block_(round_up(batch.end - proposer.block_start(0), kPlaneHeaps) / kPlaneHeaps),
        results_(witnesser != nullptr ? round_up(batch.end - batch.first, batch.chunk) / batch.chunk : 0),
        slices_marked_(lookahead_ + 1),
        blocks_done_(proposer.blocks_done()),
        next_slice_(proposer.blocks_done() * slices_),
        wrong_from_(batch.end) {
    assert(batch.first < batch.end && proposer.block_start(0) <= batch.first && batch.first <= proposer.proposed_end());
    publish_chunks();
  }

  Witnesser::Result run() {
#pragma omp parallel num_threads(batch_.threads) if (batch_.threads > 1)
    {
      try {
        if (omp_get_thread_num() == 0) lead(omp_get_num_threads());
        help();
      } catch (...) {
#pragma omp critical
        error_ = std::current_exception();
        wrong_from_.store(batch_.first);
      }
    }
    if (error_) std::rethrow_exception(error_);

    Witnesser::Result total{batch_.first};
    for (std::int64_t chunk = 0; chunk < next_chunk_ && total.proved_end == chunk_start(chunk); ++chunk) {
      const Witnesser::Result& result = results_[chunk];
      total.proved_end = result.proved_end;
      total.deepest = std::max(total.deepest, result.deepest);
      total.searches += result.searches;
      total.deep_splits += result.deep_splits;
      total.largest = std::max(total.largest, result.largest);
    }
    return total;
  }

 private:
  Heap chunk_start(std::int64_t chunk) const { return std::min(batch_.first + chunk * batch_.chunk, batch_.end); }
  bool failed() const { return wrong_from_.load(std::memory_order_relaxed) < batch_.end; }

  void publish_chunks() {
    const Heap proposed = proposer_.proposed_end();
    const std::int64_t chunks = std::ssize(results_);
    const std::int64_t ready =
        proposed >= batch_.end ? chunks : std::min(chunks, (proposed - batch_.first) / batch_.chunk);
    if (ready != chunks_ready_.load(std::memory_order_relaxed)) chunks_ready_.store(ready, std::memory_order_release);
  }

  void lead(int team) {
    for (std::int64_t block = proposer_.blocks_done(); block < end_block_ && !failed(); ++block) {
      if (lookahead_ == 0) {
        proposer_.mark_far(batch_.history, block, 0);
      } else if (!wait_for_far_terms(block)) {
        break;
      }
      proposer_.propose_block(batch_.history);
      if (lookahead_ > 0) blocks_done_.store(block + 1, std::memory_order_release);
      publish_chunks();

      // Proposals far ahead of their witnesses would leave the cache, and be wasted if one fails.
      if (chunks_ready_.load(std::memory_order_relaxed) - next_chunk_.load(std::memory_order_relaxed) >
          4 * (team - 1)) {
        witness_chunk();
      }
    }
    proposing_.store(false, std::memory_order_release);
  }

  bool wait_for_far_terms(std::int64_t block) {
    Counter& marked = slices_marked_[block % (lookahead_ + 1)];
    for (Backoff backoff; marked.load(std::memory_order_acquire) < slices_;) {
      if (failed()) return false;
      if (!mark_slice()) backoff.wait();
    }
    marked.store(0, std::memory_order_relaxed);
    return true;
  }

  void help() {
    for (Backoff backoff; !failed();) {
      const bool more_to_come = proposing_.load(std::memory_order_acquire);
      if (mark_slice() || witness_chunk() || side_jobs_.run_one()) {
        backoff.reset();
      } else if (more_to_come) {
        backoff.wait();
      } else {
        return;
      }
    }
  }

  bool mark_slice() {
    if (lookahead_ == 0) return false;
    const std::int64_t end = std::min(end_block_, blocks_done_.load(std::memory_order_acquire) + lookahead_ + 1);
    const auto ticket = next_slice_.claim(end * slices_);
    if (!ticket) return false;
    const std::int64_t block = *ticket / slices_;
    proposer_.mark_far(batch_.history, block, static_cast<int>(*ticket % slices_));
    slices_marked_[block % (lookahead_ + 1)].fetch_add(1, std::memory_order_release);
    return true;
  }

  bool witness_chunk() {
    const auto chunk = next_chunk_.claim(chunks_ready_.load(std::memory_order_acquire));
    if (!chunk) return false;
    const Heap end = chunk_start(*chunk + 1);
    results_[*chunk] = witnesser_->witness(batch_.history, chunk_start(*chunk), end, wrong_from_);
    const Heap proved_end = results_[*chunk].proved_end;
    for (Heap wrong = wrong_from_; proved_end < std::min(end, wrong);)
      wrong_from_.compare_exchange_weak(wrong, proved_end);
    return true;
  }

  const PlaneBatch& batch_;
  Proposer& proposer_;
  const Witnesser* const witnesser_;
  JobQueue& side_jobs_;
  const int lookahead_;
  const int slices_;
  const std::int64_t end_block_;
  std::vector<Witnesser::Result> results_;  // by chunk
  std::vector<Counter> slices_marked_;      // by block, in a ring
  std::exception_ptr error_;
  std::atomic<bool> proposing_ = true;
  Counter blocks_done_;
  Counter next_slice_;
  Counter chunks_ready_;
  Counter next_chunk_;
  Counter wrong_from_;
};

}  // namespace

Witnesser::Result prove_batch(const PlaneBatch& batch, Proposer& proposer, const Witnesser& witnesser,
                              JobQueue& side_jobs) {
  return Pipeline(batch, proposer, &witnesser, side_jobs).run();
}

void propose_batch(const PlaneBatch& batch, Proposer& proposer) {
  PlaneBatch own = batch;
  if (proposer.plan().lookahead == 0) own.threads = 1;
  JobQueue none;
  Pipeline(own, proposer, nullptr, none).run();
}

}  // namespace grundy
