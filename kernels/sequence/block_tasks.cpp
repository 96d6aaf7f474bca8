#include "kernels/sequence/block_tasks.h"

namespace grundy {

BlockTasks::BlockTasks(Proposer& proposer, HistoryView history, std::vector<Proposer::Level> levels,
                       std::int64_t blocks, bool first_level_apart)
    : proposer_(proposer),
      history_(history),
      levels_(std::move(levels)),
      first_level_(first_level_apart ? 1 : 0),
      tasks_before_(first_level_ + 1),
      next_(levels_.size()),
      done_(levels_.front().lookahead + 1),
      open_(first_level_apart ? 0 : blocks) {
  for (const Proposer::Level level : std::span(levels_).subspan(first_level_)) {
    tasks_before_.push_back(tasks_before_.back() + level.tasks);
  }
}

bool BlockTasks::has_done(std::int64_t block, std::size_t levels) const {
  const std::int64_t earlier_laps = block / std::ssize(done_) * tasks_before_.back();
  return done_[block % std::ssize(done_)].load(std::memory_order_acquire) >= earlier_laps + tasks_before_[levels];
}

bool BlockTasks::run_one(std::int64_t end) {
  end = std::min(end, open_.load(std::memory_order_acquire));
  const std::int64_t proposed = proposed_.load(std::memory_order_acquire);
  for (std::size_t level = levels_.size(); level-- > first_level_;) {
    const auto [tasks, lookahead] = levels_[level];
    const std::int64_t block = next_[level].load(std::memory_order_relaxed) / tasks;
    if (block >= end || block > proposed + lookahead || !has_done(block, level)) continue;
    const auto number = next_[level].claim((block + 1) * tasks);
    if (!number) continue;
    proposer_.prepare(history_, block, static_cast<int>(level), static_cast<int>(*number % tasks));
    done_[block % std::ssize(done_)].fetch_add(1, std::memory_order_release);
    return true;
  }
  return false;
}

}  // namespace grundy
