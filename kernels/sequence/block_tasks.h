// Which of a proposer's tasks may run, and which are done. Any thread may take one.
#pragma once

#include "kernels/mex/propose/proposer.h"
#include "kernels/support/crew.h"

namespace grundy {

class BlockTasks {
 public:
  // For so many blocks. With `first_level_apart`, that level is done elsewhere, and `open_to` tells how far.
  BlockTasks(Proposer& proposer, HistoryView history, std::vector<Proposer::Level> levels, std::int64_t blocks,
             bool first_level_apart);

  // Runs the most urgent task that is ready, unless it is for a block from `end` on.
  bool run_one(std::int64_t end);

  bool finished(std::int64_t block) const { return has_done(block, levels_.size()); }
  void note_proposed(std::int64_t blocks) { proposed_.store(blocks, std::memory_order_release); }
  void open_to(std::int64_t block) { open_.store(block, std::memory_order_release); }

 private:
  bool has_done(std::int64_t block, std::size_t levels) const;

  Proposer& proposer_;
  const HistoryView history_;
  const std::vector<Proposer::Level> levels_;
  const std::size_t first_level_;
  std::vector<int> tasks_before_;  // by level, and then in all
  std::vector<Counter> next_;      // by level
  std::vector<Counter> done_;      // by block, in a ring; they count on from lap to lap
  Counter open_;
  Counter proposed_;
};

}  // namespace grundy
