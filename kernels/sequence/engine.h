// An engine holds a game's history and proves more of it. Sequence is the only caller.
#pragma once

#include <memory>
#include <span>

#include "grundy/game.h"
#include "kernels/mex/space/rare_trend.h"
#include "kernels/sequence/sequence_state.h"
#include "kernels/sequence/settings.h"
#include "kernels/sequence/value_source.h"
#include "kernels/support/crew.h"

namespace grundy {

// How many heaps each kernel proved.
struct KernelCounts {
  Heap proposed = 0;  // and witnessed
  Heap sifted = 0;    // of those, the heaps for which a sieve was tried first
  Heap scan = 0;      // by the scan, or singly by a search of all splits
  Heap general = 0;
  Heap shared = 0;                     // of all those, the heaps that other ranks helped with
  Heap rollbacks = 0;                  // proposals that turned out to be rare heaps
  Heap deep_searches = 0;              // witness searches that left memory
  std::uint64_t most_table_bytes = 0;  // that a proposer has taken beside the history
  int most_threads = 0;                // that the tuned engine has started
  Heap spot_checks = 0;
  double spot_check_seconds = 0;
};

// What the engine expects of itself at some heap, by its cost model.
struct Load {
  double cycles = 0;  // for that heap, by the wall clock; only their ratios to those of other heaps mean anything
  double bytes = 0;   // of values and tables in memory, at most, on the way there
  double heaps_to_resume = 0;
  double different_values = 0;
  int useful_threads = 1;
};

class Engine {
 public:
  virtual ~Engine() = default;

  virtual SequenceState state() const = 0;
  virtual Heap size() const { return state().size; }
  virtual KernelCounts counts() const = 0;

  // Proves at least one more heap below `end`, and returns within about half a second; or takes one step in the search
  // of that heap's splits beyond memory. Heaps from `keep_from` on stay in memory. Idle threads may take `side_jobs`,
  // which call `copy`. On any exception but WrongValue, what was proved stands.
  virtual void advance(Heap end, Heap keep_from, JobQueue& side_jobs) = 0;

  // Copies proved values that are in memory. Any number of threads may call it at once.
  virtual void copy(Heap first, std::span<Value> values) const = 0;

  // How many threads it has work for at present.
  virtual int threads() const = 0;

  // What this heap is expected to cost. The engine must already have proved a heap, or tried to.
  virtual Load load_at(Heap heap, int threads, Course course) const = 0;

  // Whether the game's shape has stopped changing, so that its course is known.
  virtual bool settled() const { return true; }

  // True once the game's values are too large for this engine. A general engine then takes over.
  virtual bool outgrown() const { return false; }
};

// Any game, with 32-bit values and its whole history in memory. It starts with heaps 0..size-1 from `earlier`.
std::unique_ptr<Engine> make_general_engine(const Game& game, const Settings& settings, Heap size,
                                            ValueSource* earlier);

}  // namespace grundy
