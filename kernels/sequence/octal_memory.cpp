// What the tuned engine holds of its history, and how it gets back what it has forgotten.
#include "kernels/sequence/octal_engine.h"

namespace grundy {

HistoryNeed OctalEngine::need(Heap size) const {
  HistoryNeed need{std::max(history_needed(rules_, rare_->last_early()), prover_ ? prover_->depth() : 0),
                   deepest_witness_ + rules_.last_digit + 1};
  if (!rare_->has_late()) return need;
  need.least = std::max(need.least, kNearestLate);
  // A replay starts from a prefix as long as a waypoint, which need not be in memory if it is stored.
  if (archive_.first_unstored(0) < std::min(reach(), keep_from_)) need.prefix = reach();
  need.window = spills() ? size - archive_.first_unstored(std::max<Heap>(size - reach(), 0)) : reach();
  return need;
}

void OctalEngine::find_late_heaps() {
  const Heap early = rare_->count_below(rare_->late_from);
  rare_->late_from = policy_.late_from(*rare_);
  if (rare_->early_count() != early) drop_prover();
}

// Gets the echoes ready for the heaps below `end`, or for as many as fit. Returns where those end.
Heap OctalEngine::slide_echoes(Heap end) {
  const Heap size = history_.size();
  Ranges wanted = echoes_for(rules_, *rare_, history_.view(), {size, end});
  while (History::bytes_for(total_size(wanted)) > policy_.echo_bytes()) {
    if (end - size <= kShortestBatch) policy_.require(History::bytes_for(3 * reach() + 1), size);
    end = size + (end - size + 1) / 2;
    wanted = echoes_for(rules_, *rare_, history_.view(), {size, end});
  }
  const auto read = [this](Heap first, std::span<Value> values) { archive_.read(first, values); };
  history_.echoes().slide_to(wanted, [&] { return std::make_unique<SourceOf<decltype(read)>>(read); });
  return end;
}

// Brings a prefix and a window of this length back into memory, and at least what it holds now.
void OctalEngine::reload(Heap length) {
  const Heap size = history_.size();
  const Heap prefix_end = std::clamp(length, history_.prefix_end(), size);
  const Heap window_first = std::clamp(size - length, prefix_end, std::max(history_.window_first(), prefix_end));
  if (prover_ && prover_->bytes() > 0) drop_prover();  // their tables may no longer fit
  policy_.require(History::bytes_for(history_.held() + prefix_end + size - window_first), size);
  Replay replay(game_, state(), archive_, settings_);
  history_ = History(replay, prefix_end, window_first, size);
}

// After a rare heap that was proved without the whole history. That comes back into memory, unless it is too long for
// that and the store has it.
void OctalEngine::wake() {
  const Heap size = history_.size();
  if (!spills() || archive_.first_unstored(0) < keep_from_) {
    reload(size);
  } else if (std::min(history_.prefix_end(), history_.window_length()) < need().least) {
    policy_.trim(history_, {}, keep_from_);
    reload(need().least);
  }
  woken_.reset();
}

}  // namespace grundy
