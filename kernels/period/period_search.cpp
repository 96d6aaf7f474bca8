#include "kernels/period/period_search.h"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/period/anchor.h"
#include "kernels/period/periodic_source.h"
#include "kernels/period/theorems.h"
#include "kernels/period/window_proof.h"

namespace grundy {
namespace {

constexpr std::int64_t kSavedFormat = 1;
constexpr std::int64_t kProgressFollows = 0;  // no anchor starts with this word

constexpr Heap kFirstStop = 16;
constexpr Heap kFirstAnchor = Heap{1} << 16;

// Stops in each doubling of the size. The coarse ones search the history and drop an anchor; all try the candidates.
constexpr Heap kCoarse = 4;
constexpr Heap kFine = 32;

// An anchor at heap x finds periods up to 4x. So one of them finds a long period p by heap 1.32p.
constexpr Heap kAnchorLife = 5;

Heap grid_step(Heap size, Heap per_doubling) {
  return std::max<Heap>(static_cast<Heap>(std::bit_floor(static_cast<std::uint64_t>(size))) / per_doubling, 1);
}

bool on_grid(Heap size, Heap per_doubling) { return size % grid_step(size, per_doubling) == 0; }

}  // namespace

struct PeriodSearch::State {
  std::optional<Coverage> coverage;
  Heap last_stop = 0;
  Heap next_sample = 0;
  std::vector<Anchor> anchors;
  WindowProgress progress;  // of a proof that was interrupted
  std::optional<Certificate> proof;

  void follow(ValueSource& values, const SequenceState& state) {
    // Heaps that went by unsearched are not recomputed. A period will come round again.
    const Heap in_memory = anchors.empty() ? state.size : state.window().first;
    next_sample = std::max(next_sample, (in_memory + Anchor::kStride - 1) / Anchor::kStride * Anchor::kStride);
    std::array<Value, kGram> gram{};
    for (; next_sample + kGram <= state.size; next_sample += Anchor::kStride) {
      values.read(next_sample, gram);
      const std::uint64_t hash = GramIndex::hash(gram);
      for (Anchor& anchor : anchors) anchor.look_at(values, next_sample, hash);
    }
  }

  std::optional<Certificate> prove_candidates(const Coverage& covered, ValueSource& values,
                                              const SequenceState& state) {
    if (!state.space) return std::nullopt;
    const Heap length = window_length(*state.space, covered.reach);
    for (auto anchor = anchors.begin(); anchor != anchors.end();) {
      const auto shift = anchor->shift();
      if (!shift || !window_theorem_applies(state, covered.reach, *shift) ||
          state.size - *shift - length < anchor->heap() - anchor->depth()) {
        ++anchor;
        continue;
      }
      if (auto found = prove_by_window(values, state, covered.reach, *shift, progress)) return found;
      progress = {};
      anchor = anchors.erase(anchor);
    }
    return std::nullopt;
  }

  void prove(const Coverage& covered, ValueSource& values, const SequenceState& state, bool search_history) {
    std::optional<Certificate> found;
    if (search_history && state.whole()) found = prove_by_history(covered, values, state.size);
    if (!found) found = prove_candidates(covered, values, state);
    if (found && state.whole()) {
      found->exceptions = PeriodicSource(values, found->period, found->preperiod).count_exceptions();
    }
    proof = found;
    if (proof) anchors.clear();
  }

  void renew_anchors(Heap reach, ValueSource& values, const SequenceState& state) {
    std::erase_if(anchors, [&](const Anchor& anchor) {
      if (!state.space || anchor.heap() <= state.space->last_rare) return true;
      return !anchor.shift() && anchor.heap() * kAnchorLife < state.size;
    });
    if (!state.space || state.size < kFirstAnchor) return;
    // A long window uses up part of the allowance for the overshoot, so anchors then come twice as often.
    const Heap heap = state.size - Anchor::kProbe;
    const Heap deciding = deciding_length(*state.space, reach);
    if (heap <= deciding || !on_grid(state.size, heap < 8 * deciding ? 2 * kCoarse : kCoarse)) return;
    const Heap depth = state.whole() ? deciding : std::clamp<Heap>(heap - state.window_first, 1, deciding);
    // Candidates that wait for their hypotheses all have the same period, and two are enough.
    const auto waiting = std::ranges::count_if(anchors, [](const Anchor& each) { return each.shift().has_value(); });
    if (waiting < 2) anchors.emplace_back(values, heap, depth);
  }
};

PeriodSearch::PeriodSearch(const Game& game, std::span<const std::int64_t> saved) : state_(std::make_unique<State>()) {
  state_->coverage = coverage_of(game);
  if (saved.empty()) return;
  take_word(saved, kSavedFormat, kSavedFormat);
  state_->last_stop = take_word(saved, 0, kMaxHeap);
  state_->next_sample = take_word(saved, 0, kMaxHeap);
  while (!saved.empty() && saved[0] != kProgressFollows) state_->anchors.push_back(Anchor::load(saved));
  if (saved.empty()) return;
  take_word(saved, kProgressFollows, kProgressFollows);
  WindowProgress& progress = state_->progress;
  progress.window.first = take_word(saved, 0, kMaxHeap);
  progress.window.end = take_word(saved, progress.window.first, kMaxHeap);
  progress.shift = take_word(saved, 1, progress.window.first);
  progress.period = take_word(saved, 1, progress.shift);
  progress.refuted = take_word(saved, 0, progress.period);
  progress.onset.first = take_word(saved, 0, kMaxHeap);
  progress.onset.end = take_word(saved, progress.onset.first, progress.window.end - progress.period);
}

PeriodSearch::~PeriodSearch() = default;

Heap PeriodSearch::next_stop(Heap size) {
  if (size < kFirstStop) return kFirstStop;
  const Heap step = grid_step(size, size < kFirstAnchor ? kCoarse : kFine);
  return (size / step + 1) * step;
}

void PeriodSearch::update(ValueSource& values, const SequenceState& state) {
  State& search = *state_;
  if (search.proof || !search.coverage) return;
  const Coverage coverage = *search.coverage;
  search.follow(values, state);
  if (state.size <= search.last_stop || next_stop(state.size - 1) != state.size) return;
  search.prove(coverage, values, state, on_grid(state.size, kCoarse));
  if (!search.proof) search.renew_anchors(coverage.reach, values, state);
  search.last_stop = state.size;
}

void PeriodSearch::finish(ValueSource& values, const SequenceState& state) {
  update(values, state);
  State& search = *state_;
  if (!search.proof && search.coverage) search.prove(*search.coverage, values, state, true);
}

const std::optional<Certificate>& PeriodSearch::proof() const { return state_->proof; }

std::vector<std::int64_t> PeriodSearch::save() const {
  std::vector<std::int64_t> words{kSavedFormat, state_->last_stop, state_->next_sample};
  for (const Anchor& anchor : state_->anchors) anchor.save(words);
  if (const WindowProgress& progress = state_->progress; progress.period > 0) {
    words.insert(words.end(), {kProgressFollows, progress.window.first, progress.window.end, progress.shift,
                               progress.period, progress.refuted, progress.onset.first, progress.onset.end});
  }
  return words;
}

}  // namespace grundy
