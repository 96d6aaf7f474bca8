// A game's values, proved batch by batch and handed to sinks.
// The sinks work on one batch while the engine proves the next, so they lag until `flush`.
#pragma once

#include <memory>
#include <vector>

#include "kernels/sequence/engine.h"
#include "kernels/sequence/gate.h"
#include "kernels/sequence/sink.h"

namespace grundy {

class Sequence : public ValueSource {
 public:
  // Starts at heap 0, or at `resume`, whose prefix and window `archive` must hold. The archive must outlive this; it
  // may change between calls, and is read by one thread at a time. Throws MemoryError if `resume` does not fit.
  explicit Sequence(const Game& game, Settings settings = {}, Archive* archive = nullptr,
                    const SequenceState& resume = {});
  ~Sequence() override;

  // The sink gets every heap from delivered() on, and must outlive the calls that feed it.
  void add_sink(Sink& sink) { sinks_.push_back(&sink); }

  // Every heap from delivered() on must then pass the gate before any sink's update for it runs. It too must outlive
  // them.
  void set_gate(Gate& gate) {
    gate_ = &gate;
    passed_ = delivered_;
  }

  // Proves one more batch of heaps below `end`, as Engine::advance does. After MemoryError, bad_alloc or
  // Interrupted, what was proved stands and can be flushed, unless it was a sink's update that threw.
  // After WrongValue nothing may be used.
  void advance(Heap end);

  // Hands the sinks all that is proved.
  void flush();

  // Advances until size() is at least `end`, and flushes.
  void extend_to(Heap end);

  const Game& game() const { return game_; }
  Heap size() const { return engine_->size(); }  // heaps 0..size-1 are proved
  Heap delivered() const { return delivered_; }  // the sinks have had heaps 0..delivered-1
  bool can_flush() const { return !sinks_out_of_step_; }
  SequenceState state() const { return engine_->state(); }
  KernelCounts counts() const { return engine_->counts(); }
  Load load_at(Heap heap, int threads, Course course) const { return engine_->load_at(heap, threads, course); }
  bool settled() const { return engine_->settled(); }

  // Any proved range. Fast within the prefix and the window; elsewhere read from the archive or recomputed.
  void read(Heap first, std::span<Value> values) override;

  // What it has in memory or stored, until the next advance.
  Archive& at_hand();

 private:
  struct Past;

  Past& past();
  void deliver(Heap end, const std::function<void(JobQueue&)>& meanwhile);

  Game game_;
  Settings settings_;
  Archive* archive_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Past> past_;
  std::vector<Sink*> sinks_;
  Gate* gate_ = nullptr;
  Heap passed_ = 0;
  Heap delivered_;
  bool sinks_out_of_step_ = false;
};

}  // namespace grundy
