#include "kernels/sequence/sequence.h"

#include <algorithm>

#include "kernels/sequence/octal_engine.h"
#include "kernels/sequence/replay.h"

namespace grundy {

// Reads the heaps that have left memory. It lasts from one advance to the next, so that reads carry on from each other.
struct Sequence::Past {
  Past(const Game& game, const Engine& engine, Archive* store, const Settings& settings)
      : archive(engine, store), replay(game, engine.state(), archive, settings) {}

  ResidentArchive archive;
  Replay replay;
};

Sequence::Sequence(const Game& game, Settings settings, Archive* archive, const SequenceState& resume)
    : game_(game), settings_(std::move(settings)), archive_(archive), delivered_(resume.size) {
  std::optional<OctalRules> rules = as_octal(game_);
  if (rules && !rules->leave_two.empty() && resume.largest < settings_.thresholds.tuned_values) {
    engine_ = std::make_unique<OctalEngine>(game_, std::move(*rules), settings_, archive_, resume);
  } else if (resume.whole()) {
    engine_ = make_general_engine(game_, settings_, resume.size, archive_);
  } else {
    Replay replay(game_, resume, *archive_, settings_);
    engine_ = make_general_engine(game_, settings_, resume.size, &replay);
  }
}

Sequence::~Sequence() = default;

void Sequence::advance(Heap end) {
  if (size() >= end) return;
  if (gate_ != nullptr) end = std::min(end, size() + gate_->longest_batch());
  std::unique_ptr<Engine> successor;
  if (engine_->outgrown()) successor = make_general_engine(game_, settings_, size(), this);
  if (successor) {
    past_.reset();
    engine_ = std::move(successor);
  }

  const Heap whole_chunks_end = std::max(delivered_, size() / kChunkHeaps * kChunkHeaps);
  deliver(whole_chunks_end, [&](JobQueue& jobs) {
    past_.reset();
    engine_->advance(end, delivered_, jobs);
  });
}

void Sequence::flush() {
  deliver(size(), [](JobQueue&) {});
}

void Sequence::extend_to(Heap end) {
  while (size() < end) advance(end);
  flush();
}

void Sequence::read(Heap first, std::span<Value> values) {
  const SequenceState now = state();
  const Heap end = first + std::ssize(values);
  if (first >= 0 && end <= now.size && (now.whole() || first >= now.window_first || end <= now.prefix_end)) {
    return engine_->copy(first, values);
  }
  past().replay.read(first, values);
}

Archive& Sequence::at_hand() { return past().archive; }

Sequence::Past& Sequence::past() {
  if (!past_) past_ = std::make_unique<Past>(game_, *engine_, archive_, settings_);
  return *past_;
}

void Sequence::deliver(Heap end, const std::function<void(JobQueue&)>& meanwhile) {
  if (sinks_out_of_step_) throw Error("some proved values were lost on their way to be counted and stored");
  const Heap first = delivered_;
  const Heap first_chunk = first / kChunkHeaps;
  const Heap chunks = first < end && !sinks_.empty() ? (end - 1) / kChunkHeaps + 1 - first_chunk : 0;
  std::vector<Sink::Update> updates(chunks * sinks_.size());
  JobQueue jobs;
  jobs.offer(chunks, [&](std::int64_t number) {
    const Heap from = std::max(first, (first_chunk + number) * kChunkHeaps);
    const Heap to = std::min(end, (first_chunk + number + 1) * kChunkHeaps);
    thread_local std::vector<Value> buffer(kChunkHeaps);
    const std::span<Value> values(buffer.data(), to - from);
    engine_->copy(from, values);
    for (std::size_t s = 0; s < sinks_.size(); ++s)
      updates[number * sinks_.size() + s] = sinks_[s]->prepare({from, values});
  });

  // If this throws, the updates are dropped unrun, and the same chunks are prepared again later.
  const auto work = [&] {
    meanwhile(jobs);
    jobs.finish(engine_->threads());
  };
  if (const Range unchecked{passed_, size()}; gate_ != nullptr && unchecked.size() > 0) {
    gate_->pass(unchecked, work);
    passed_ = unchecked.end;
  } else {
    work();
  }
  sinks_out_of_step_ = true;
  for (const Sink::Update& update : updates) {
    if (update) update();
  }
  sinks_out_of_step_ = false;
  delivered_ = end;
}

}  // namespace grundy
