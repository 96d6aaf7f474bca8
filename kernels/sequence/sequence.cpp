#include "kernels/sequence/sequence.h"

#include <algorithm>

namespace grundy {

Sequence::Sequence(const Game& game, Settings settings, Archive* archive, const SequenceState& resume)
    : game_(game), settings_(std::move(settings)), archive_(archive), delivered_(resume.size) {
  engine_ = make_general_engine(game_, settings_, resume.size, archive_);
}

Sequence::~Sequence() = default;

void Sequence::advance(Heap end) {
  if (size() >= end) return;
  const Heap whole_blocks_end = std::max(delivered_, size() / kBlockHeaps * kBlockHeaps);
  deliver(whole_blocks_end, [&](JobQueue& jobs) { engine_->advance(end, delivered_, jobs); });
}

void Sequence::flush() {
  deliver(size(), [](JobQueue&) {});
}

void Sequence::extend_to(Heap end) {
  while (size() < end) advance(end);
  flush();
}

void Sequence::read(Heap first, std::span<Value> values) { engine_->copy(first, values); }

void Sequence::deliver(Heap end, const std::function<void(JobQueue&)>& meanwhile) {
  const Heap first = delivered_;
  const Heap first_block = first / kBlockHeaps;
  const Heap blocks = first < end && !sinks_.empty() ? (end - 1) / kBlockHeaps + 1 - first_block : 0;
  std::vector<Sink::Step> steps(blocks * sinks_.size());
  JobQueue jobs(blocks, [&](std::int64_t number) {
    const Heap from = std::max(first, (first_block + number) * kBlockHeaps);
    const Heap to = std::min(end, (first_block + number + 1) * kBlockHeaps);
    thread_local std::vector<Value> buffer(kBlockHeaps);
    const std::span<Value> values(buffer.data(), to - from);
    engine_->copy(from, values);
    for (std::size_t s = 0; s < sinks_.size(); ++s)
      steps[number * sinks_.size() + s] = sinks_[s]->prepare({from, values});
  });

  // If this throws, the steps are dropped unrun, and the same blocks are prepared again later.
  meanwhile(jobs);
  jobs.finish(settings_.threads);
  for (const Sink::Step& step : steps) {
    if (step) step();
  }
  delivered_ = end;
}

}  // namespace grundy
