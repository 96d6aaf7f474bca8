// Reads the splits that are not in memory: from the archive or recomputed, by several pairs of readers at once. It
// takes them in bands of doubling depth, so a witness that is found is at most twice as deep as the shallowest.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "kernels/rules/octal_rules.h"
#include "kernels/sequence/history.h"
#include "kernels/sequence/replay.h"
#include "kernels/sequence/split_source.h"

namespace grundy {

class SplitReader : public SplitSource {
 public:
  // For a heap up to state.size, with memory for `room` heaps. `archive` must outlive this. Any thread may read it, but
  // only one at a time.
  SplitReader(const Game& game, const SequenceState& state, Heap heap, Archive& archive, Settings settings, Heap room);
  ~SplitReader() override;

  std::vector<SplitPiece> read(const Ranges& parts) override;

 private:
  class Reader;

  std::vector<Range> next_pieces(const Ranges& parts) const;
  bool stopped();

  const Heap heap_;
  const Heap most_removed_;  // by a split
  Archive& archive_;
  const Settings settings_;
  Heap piece_ = 0;
  std::mutex archive_mutex_;
  std::thread::id caller_;
  std::atomic<bool> halted_ = false;
  std::vector<std::unique_ptr<Reader>> readers_;  // in pairs: of the smaller parts, and of the larger
  std::vector<History> read_;                     // by each of them
};

}  // namespace grundy
