// What the tuned engine holds of its history, and how it gets back what it has forgotten.
#include "kernels/sequence/octal_engine.h"

namespace grundy {

HistoryNeed OctalEngine::need(Heap size) const {
  HistoryNeed need{std::max(history_needed(rules_, rare_->last_early()), prover_ ? prover_->depth() : 0),
                   deepest_witness_ + rules_.last_digit + 1};
  if (!rare_->has_late()) return need;
  need.least = std::max(need.least, kNearestLate);
  need.deepest = std::min(need.deepest, std::max(settings_.thresholds.late_from, frequent_depth_));
  // A replay starts from a prefix as long as a waypoint, which need not be in memory if it is stored.
  const Heap length = SequenceState::with_margin(reach());
  if (archive_.first_unstored(0) < std::min(length, keep_from_)) need.prefix = length;
  need.window = spills() ? size - archive_.first_unstored(std::max<Heap>(size - length, 0)) : length;
  return need;
}

// A run with late rare heaps has its deep witnesses at hand on disk, and they come in bursts. So the memory grows for
// them only once reading them has cost too much, which is an eighth of their depth in heaps.
void OctalEngine::note_deep_witness(Heap part) {
  constexpr Heap kLongestBurst = 64;
  deepest_witness_ = std::max(deepest_witness_, part);
  reading_paid_at_ = std::max(reading_paid_at_, history_.size()) + part / 8;
  if (reading_paid_at_ - history_.size() > kLongestBurst * (part / 8))
    frequent_depth_ = std::max(frequent_depth_, part);
}

void OctalEngine::find_late_heaps() {
  const Heap early = rare_->early_count();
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

// Lengthens the prefix and the window to this. The prefix comes in pieces, so that little is in memory twice.
void OctalEngine::reload(Heap length) {
  if (history_.whole()) return;
  const Heap size = history_.size();
  const Range forgotten{history_.prefix_end(), history_.window_first()};
  const Heap prefix_end = std::clamp(length, forgotten.first, forgotten.end);
  const Range for_window{std::clamp(size - length, prefix_end, forgotten.end), forgotten.end};
  const Heap piece = (prefix_end - forgotten.first) / 16 + 1;
  if (prover_ && prover_->bytes() > 0) drop_prover();  // their tables may no longer fit
  policy_.require(History::bytes_for(prefix_end + size - for_window.first + std::max(piece, for_window.size())), size);
  Replay replay(game_, state(), archive_, settings_);
  for (Heap first = forgotten.first; first < prefix_end; first += piece) {
    history_.recall(History(replay, 0, first, std::min(first + piece, prefix_end)));
  }
  if (for_window.size() > 0) history_.recall(History(replay, 0, for_window.first, for_window.end));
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
