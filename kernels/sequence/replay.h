// Reads any proved range of a run: from the archive where it is stored, else recomputed from the waypoint before it.
// The run has shown that no heap after the last rare one is rare, so a proposal needs no second witness. Whatever is
// recomputed and also stored is compared. Recomputing starts up to 65,536 heaps before the waypoint's end, so a wrong
// end shows before any value is handed out. If it reaches the next stored range, it goes on through a waypoint's length
// of that before it hands out the last value.
// Memory: a window as long as a waypoint, once a read has needed it. If late rare heaps make that too long for the
// memory, their echoes are recomputed by further replays, as long as few are enough.
#pragma once

#include <memory>

#include "grundy/game.h"
#include "kernels/mex/space/sparse_space.h"
#include "kernels/sequence/sequence_state.h"
#include "kernels/sequence/settings.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

// The rare heaps of a sparse space: the early ones from the values, and the late ones as it lists them.
RareList read_rare_heaps(ValueSource& source, const SparseSpace& space);

class Replay : public ValueSource {
 public:
  // `archive` must outlive this, and hold the prefix.
  Replay(const Game& game, const SequenceState& state, Archive& archive, Settings settings);
  ~Replay() override;

  // About how many heaps a replay holds in memory.
  static Heap most_held(const SequenceState& state);

  // The range must lie below state.size. Ascending reads carry on from each other; a step back starts again from a
  // waypoint. Throws Error if the archive lacks the prefix, WrongValue and Interrupted.
  void read(Heap first, std::span<Value> values) override;

 private:
  class Cursor;

  // Reads at least one value, and returns how many. `next` is the stored range after `first`.
  Heap recompute(Heap first, std::span<Value> values, const Ranges& stored, Ranges::const_iterator next);

  Game game_;
  Heap size_;
  SequenceState state_;  // of the heaps that can be recomputed
  Archive& archive_;
  Settings settings_;
  std::unique_ptr<Cursor> cursor_;
};

}  // namespace grundy
