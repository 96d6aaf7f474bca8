// Which of a proposer's tasks may run, and which are done. Any thread may take one.
#pragma once

#include "kernels/mex/propose/proposer.h"
#include "kernels/support/crew.h"
#include "kernels/support/machine.h"

namespace grundy {

class BlockTasks {
 public:
  // Holds the tasks of so many blocks. With `first_level_apart` the caller runs the first level itself, and tells by
  // `open_to` how far that has come.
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
  std::vector<int> tasks_before_;  // a block's tasks before each level, and last all of them
  AlignedVector<Counter> next_;    // the next task to start, by level
  // The finished tasks of each block, in a ring. A counter is never reset, but counts on from lap to lap.
  AlignedVector<Counter> done_;
  Counter open_;
  Counter proposed_;
};

}  // namespace grundy
