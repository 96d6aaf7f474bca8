// Looks for a period while a sequence grows, and proves it. It is no sink: it samples the newest values in memory.
//
//   while (sequence.size() < end && !search.proof()) {
//     sequence.advance(std::min(end, PeriodSearch::next_stop(sequence.size())));
//     search.update(sequence, sequence.state());
//   }
//   search.finish(sequence, sequence.state());
//
// Proofs come only at stops and in `finish`, so where a run ends does not depend on the sizes of its batches.
// Memory: under 5 MB whatever the period, and up to 25 MB more during a proof.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "grundy/game.h"
#include "kernels/period/certificate.h"
#include "kernels/sequence/sequence_state.h"

namespace grundy {

class PeriodSearch {
 public:
  // `saved` comes from save(), or is empty. It may be older than the sequence. Throws Error if it is malformed.
  explicit PeriodSearch(const Game& game, std::span<const std::int64_t> saved = {});
  ~PeriodSearch();

  // The next size above `size` that the sequence should not pass without an update.
  static Heap next_stop(Heap size);

  // Call it after every advance; no flush is needed. A proof reads old heaps, mostly in ascending order, and is quicker
  // the more of them the archive holds. If a read throws, as Interrupted does, a saved search takes the proof up
  // where it was.
  void update(ValueSource& values, const SequenceState& state);

  // The same where a run ends. If the history is whole, it finds every period that Guy and Smith prove within it.
  void finish(ValueSource& values, const SequenceState& state);

  const std::optional<Certificate>& proof() const;

  // About 100 kB, or a few words for a short run. It leaves out the proof, which the caller keeps.
  std::vector<std::int64_t> save() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace grundy
