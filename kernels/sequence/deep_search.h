// The search for witnesses among the splits that are not in memory. Both parts of each are read a piece at a time, from
// the archive or recomputed, by several pairs of readers at once. The splits are taken in bands of doubling depth, so a
// witness is at most twice as deep as the shallowest.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "kernels/rules/octal_rules.h"
#include "kernels/sequence/replay.h"

namespace grundy {

class DeepSearch {
 public:
  // For the heap that follows `state`, with memory for `room` heaps. `archive` must outlive this. Any thread may read
  // it, but only one at a time.
  DeepSearch(const Game& game, const SequenceState& state, Archive& archive, const Settings& settings, Heap room);
  ~DeepSearch();

  // Tries some of the parts, and strikes out those and the values that they reach. Returns the deepest witness that it
  // found, or 0. After an exception `progress` is as it was.
  Heap step(DeepProgress& progress);

 private:
  class Reader;

  std::vector<Range> next_pieces(const Ranges& parts) const;
  bool stopped();

  const OctalRules rules_;
  const Heap heap_;
  Archive& archive_;
  const Settings& settings_;
  Heap piece_ = 0;
  std::mutex archive_mutex_;
  std::thread::id caller_;
  std::atomic<bool> halted_ = false;
  std::vector<std::unique_ptr<Reader>> readers_;  // in pairs: of the smaller parts, and of the larger
};

}  // namespace grundy
