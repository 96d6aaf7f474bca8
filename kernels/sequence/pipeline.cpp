#include "kernels/sequence/pipeline.h"

namespace grundy {
namespace {

class Pipeline {
 public:
  Pipeline(const Batch& batch, Proposer& proposer, const Witnesser* witnesser, Heap section)
      : history_(batch.history),
        heaps_(batch.heaps),
        section_(section),
        proposer_(proposer),
        witnesser_(witnesser),
        schedule_(proposer.start(history_, heaps_, batch.largest)),
        blocks_(round_up(heaps_.end - schedule_.first, schedule_.block_heaps) / schedule_.block_heaps),
        results_(witnesser != nullptr ? round_up(heaps_.size(), section) / section : 0),
        tasks_done_(schedule_.lookahead + 1),
        wrong_from_(heaps_.end) {
    assert(heaps_.size() > 0 && heaps_.first <= schedule_.first);
    offer_sections(0);
  }

  Witnessed run(int threads, JobQueue& side_jobs) {
    const auto lead = [this](Crew& crew) { propose(crew); };
    const auto help = [&] { return !refused() && (prepare_task() || witness_section() || side_jobs.run_one()); };
    try {
      Crew::lead(witnesser_ != nullptr || schedule_.lookahead > 0 ? threads : 1, lead, help);
    } catch (...) {
      proposer_.withdraw();
      throw;
    }
    if (refused()) proposer_.withdraw();

    Witnessed total;
    total.proved_end = heaps_.first;
    for (std::int64_t section = 0; section < next_section_ && total.proved_end == section_start(section); ++section) {
      total.append(results_[section]);
    }
    return total;
  }

 private:
  Heap section_start(std::int64_t section) const { return std::min(heaps_.first + section * section_, heaps_.end); }
  bool refused() const { return wrong_from_.load(std::memory_order_relaxed) < heaps_.end; }
  Counter& tasks_done(std::int64_t block) { return tasks_done_[block % (schedule_.lookahead + 1)]; }

  void offer_sections(std::int64_t blocks_done) {
    const Heap proposed = schedule_.first + blocks_done * schedule_.block_heaps;
    const std::int64_t sections = std::ssize(results_);
    const std::int64_t ready =
        proposed >= heaps_.end ? sections : std::min(sections, (proposed - heaps_.first) / section_);
    if (ready != sections_ready_.load(std::memory_order_relaxed))
      sections_ready_.store(ready, std::memory_order_release);
  }

  void propose(const Crew& crew) {
    for (std::int64_t block = 0; block < blocks_ && !refused() && !crew.failed(); ++block) {
      if (schedule_.lookahead == 0) {
        for (int task = 0; task < schedule_.tasks; ++task) proposer_.prepare(history_, block, task);
      } else if (!wait_for_tasks(block, crew)) {
        break;
      }
      proposer_.propose_block(history_);
      if (schedule_.lookahead > 0) blocks_done_.store(block + 1, std::memory_order_release);
      offer_sections(block + 1);

      // Proposals far ahead of their witnesses would leave the cache, and be wasted if one fails.
      const auto waiting =
          sections_ready_.load(std::memory_order_relaxed) - next_section_.load(std::memory_order_relaxed);
      if (waiting > 4 * (crew.size() - 1)) witness_section();
    }
  }

  bool wait_for_tasks(std::int64_t block, const Crew& crew) {
    Counter& done = tasks_done(block);
    for (Backoff backoff; done.load(std::memory_order_acquire) < schedule_.tasks;) {
      if (refused() || crew.failed()) return false;
      if (!prepare_task()) backoff.wait();
    }
    done.store(0, std::memory_order_relaxed);
    return true;
  }

  bool prepare_task() {
    if (schedule_.lookahead == 0) return false;
    const std::int64_t end = std::min(blocks_, blocks_done_.load(std::memory_order_acquire) + schedule_.lookahead + 1);
    const auto number = next_task_.claim(end * schedule_.tasks);
    if (!number) return false;
    const std::int64_t block = *number / schedule_.tasks;
    proposer_.prepare(history_, block, static_cast<int>(*number % schedule_.tasks));
    tasks_done(block).fetch_add(1, std::memory_order_release);
    return true;
  }

  bool witness_section() {
    const auto section = next_section_.claim(sections_ready_.load(std::memory_order_acquire));
    if (!section) return false;
    const Heap end = section_start(*section + 1);
    results_[*section] = witnesser_->witness(history_, {section_start(*section), end}, wrong_from_);
    const Heap proved_end = results_[*section].proved_end;
    for (Heap wrong = wrong_from_; proved_end < std::min(end, wrong);)
      wrong_from_.compare_exchange_weak(wrong, proved_end);
    return true;
  }

  const HistoryView history_;
  const Range heaps_;
  const Heap section_;
  Proposer& proposer_;
  const Witnesser* const witnesser_;
  const Proposer::Schedule schedule_;
  const std::int64_t blocks_;
  std::vector<Witnessed> results_;   // by section
  std::vector<Counter> tasks_done_;  // by block, in a ring
  Counter blocks_done_;
  Counter next_task_;
  Counter sections_ready_;
  Counter next_section_;
  Counter wrong_from_;
};

}  // namespace

Witnessed prove_batch(const Batch& batch, Proposer& proposer, const Witnesser& witnesser, Heap section,
                      JobQueue& side_jobs) {
  return Pipeline(batch, proposer, &witnesser, section).run(batch.threads, side_jobs);
}

void propose_batch(const Batch& batch, Proposer& proposer) {
  JobQueue none;
  Pipeline(batch, proposer, nullptr, batch.heaps.size()).run(batch.threads, none);
}

}  // namespace grundy
