#include "kernels/sequence/replay.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "kernels/mex/propose/cheapest_proposer.h"
#include "kernels/mex/space/split_search.h"
#include "kernels/sequence/history_policy.h"
#include "kernels/sequence/pipeline.h"
#include "kernels/sequence/sink.h"
#include "kernels/sequence/spot_check.h"
#include "kernels/sequence/team_size.h"

namespace grundy {
namespace {

constexpr Heap kSampleHeaps = Heap{1} << 16;  // enough to adapt the proposer to
constexpr Heap kShortestStretch = 512;
constexpr Heap kLongestStretch = Heap{1} << 20;

constexpr double kMostEchoReplays = 8;

Heap most_window(Heap length) { return length + std::max(length / 2, 4 * kLongestStretch); }

// The state without a rare heap that has only just been proved. That heap is stored, and no proposal gives it.
SequenceState before_waking(SequenceState state) {
  if (!state.woken() || state.space->late.empty()) return state;
  SparseSpace& space = *state.space;
  --state.size;
  space.late.pop_back();
  space.last_rare = space.late.empty() ? space.last_early : space.late.back().heap;
  return state;
}

}  // namespace

RareList read_rare_heaps(ValueSource& source, const SparseSpace& space) {
  RareList rare{space.mask, {}, {}};
  const Heap last = space.late.empty() ? space.last_rare : space.last_early;
  read_in_pieces(source, {0, last + 1}, [&](Heap heap, std::span<const Value> values) {
    for (const Value value : values) rare.note(heap++, value);
  });
  for (const RareHeap& each : space.late) rare.note(each.heap, each.value);
  return rare;
}

// A window that moves on from a waypoint.
class Replay::Cursor {
 public:
  Cursor(const Game& game, const SequenceState& state, Archive& archive, const Settings& settings)
      : game_(game),
        state_(state),
        rules_(as_octal(game).value()),
        rare_(read_rare_heaps(archive, state.space.value())),
        waypoint_length_(state.waypoint_length),
        archive_(archive),
        settings_(settings) {
    rare_.late_from = HistoryPolicy(settings).late_from(rare_);
  }

  // Whether reaching `heap` from here beats loading this waypoint.
  bool serves(Heap heap, Range waypoint) const {
    return history_.size() > 0 && history_.view().oldest_recent() <= heap && history_.size() >= waypoint.end;
  }

  // Recomputing starts before the waypoint's end where it can. The last stored values, on which all later ones depend,
  // are then recomputed too, and compared.
  void load(Range waypoint, Heap next_stored) {
    const bool echoes = echoes_pay(next_stored - waypoint.end);
    length_ = std::max(echoes ? history_needed(rules_, rare_.last_early()) : waypoint_length_, kSampleHeaps);
    start_ = waypoint.end -
             std::min(waypoint.size() - waypoint_length_, std::clamp<Heap>(waypoint_length_, 4096, kChunkHeaps));
    proposer_->withdraw();
    history_ = History();
    history_ = History(archive_, 0, std::max(waypoint.first, start_ - length_), start_);
    largest_ =
        std::max(largest_of(history_.view().data, history_.held()), largest_of(rare_.values.data(), rare_.count()));
    if (echoes) largest_ = std::min(state_.largest, settings_.thresholds.tuned_values - 1);
  }

  // Reads as many as are at hand, at least one.
  Heap read(Heap first, std::span<Value> values) {
    for (const Heap from = history_.size(); history_.size() <= first;) {
      if (first - from > kLongestStretch) settings_.report({"recompute"}, history_.size() - from, first - from);
      advance(first + std::ssize(values));
    }
    const Heap count = std::min(std::ssize(values), history_.size() - first);
    history_.copy(first, values.first(count));
    return count;
  }

  // Goes on into a stored range, for the length of a waypoint: those heaps decide all later ones.
  void run_into(Range stored) {
    const Heap end = std::min(stored.end, stored.first + round_up(waypoint_length_, kChunkHeaps));
    while (history_.size() < end) advance(end);
  }

 private:
  // An echo that leaves the stored values has echoes of its own. So their number multiplies each time that the stretch
  // is as long as a late rare heap.
  bool echoes_pay(Heap stretch) const {
    if (!rare_.has_late() || !HistoryPolicy(settings_).spills(waypoint_length_)) return false;
    double groups = 1;
    for (Heap i = rare_.early_count() + 1; i < rare_.count(); ++i) {
      groups += rare_.heaps[i] - rare_.heaps[i - 1] > kLongestStretch ? 1 : 0;
    }
    const Heap levels = stretch / rare_.heaps[rare_.early_count()];
    return static_cast<double>(levels) * std::pow(groups, levels) <= kMostEchoReplays;
  }

  void advance(Heap wanted_end) {
    settings_.poll();
    const auto started = SpotCheck::Clock::now();
    const Heap size = history_.size();
    if (history_.window_length() > most_window(length_)) history_.forget(0, size - length_);

    const std::span sample = history_.newest(kLongestStretch);
    if (size == start_ || size >= adapted_at_ + kSampleHeaps) {
      const std::uint64_t spare = HistoryPolicy(settings_).spare_bytes({length_}, size);
      adapt({.recent = sample,
             .spare_bytes = spare,
             .forced = settings_.thresholds.rung,
             .threads = crew_size(settings_)});
      adapted_at_ = size;
    }

    // A short waypoint is a poor sample, so the proposer soon gets a better one.
    const Heap longest = std::ssize(sample) < kSampleHeaps ? kSampleHeaps : kLongestStretch;
    const Heap end = size + std::min(round_up(wanted_end - size, kShortestStretch), longest);
    history_.reserve(end);
    history_.echoes().slide_to(echoes_for(rules_, rare_, history_.view(), {size, end}),
                               [&] { return std::make_unique<Replay>(game_, state_, archive_, settings_); });
    propose_batch({history_.view(), {size, end}, largest_, {threads_}}, *proposer_);
    largest_ = std::max<Value>(largest_, largest_of(history_.view().at(size), end - size));
    spot_check({size, end}, started);
    compare_with_stored({size, std::min(end, state_.size)});
    history_.grow_to(end);
  }

  void adapt(const Shape& shape) {
    proposer_->adapt(shape);
    if (!settings_.fit_threads || !refit_threads(threads_, proposer_->cost(), shape)) return;
    proposer_ = make_proposer(rules_, rare_, threads_);
    proposer_->adapt(shape);
  }

  void spot_check(Range heaps, SpotCheck::Clock::time_point started) {
    const HistoryView view = history_.view();
    SparseMex scalar(rules_, rare_);
    check_.check(heaps, started, [&](Heap heap, auto /*deadline*/) {
      const bool agrees = scalar.propose(view, heap, std::bit_ceil(largest_ + 1)) == view[heap];
      return agrees ? SpotCheck::kAgrees : SpotCheck::kDiffers;
    });
  }

  void compare_with_stored(Range heaps) {
    for (const Range& shared : intersection(archive_.stored(), {heaps})) {
      std::vector<Value> stored(shared.size());
      archive_.read(shared.first, stored);
      const auto [kept, recomputed] = std::mismatch(stored.begin(), stored.end(), history_.view().at(shared.first));
      if (kept == stored.end()) continue;
      const Heap heap = shared.first + (kept - stored.begin());
      throw WrongValue(fmt::format("heap {} is stored as {}, but recomputing from heap {} gives {}; the run's stored "
                                   "values contradict each other",
                                   heap, *kept, start_, *recomputed),
                       heap);
    }
  }

  const Game& game_;
  const SequenceState& state_;
  OctalRules rules_;
  RareList rare_;
  Heap waypoint_length_;
  Heap length_ = 0;  // of the window
  Archive& archive_;
  const Settings& settings_;
  SpotCheck check_{"the recomputation", settings_.thresholds};
  History history_;
  Heap start_ = 0;  // the first heap that was recomputed
  Value largest_ = 0;
  int threads_ = crew_size(settings_);
  std::unique_ptr<Proposer> proposer_ = make_proposer(rules_, rare_, threads_);
  Heap adapted_at_ = 0;
};

Replay::Replay(const Game& game, const SequenceState& state, Archive& archive, Settings settings)
    : game_(game), size_(state.size), state_(before_waking(state)), archive_(archive), settings_(std::move(settings)) {}

Replay::~Replay() = default;

Heap Replay::most_held(const SequenceState& state) { return most_window(state.waypoint_length) + kLongestStretch; }

void Replay::read(Heap first, std::span<Value> values) {
  if (first < 0 || std::ssize(values) > size_ - first) {
    throw Error(fmt::format("heap {} has not been proved", first + std::ssize(values) - 1));
  }
  const std::vector<Range> stored = archive_.stored();
  while (!values.empty()) {
    const auto next = std::ranges::upper_bound(stored, first, {}, &Range::end);
    Heap count = std::ssize(values);
    if (next != stored.end()) count = std::min(count, (next->contains(first) ? next->end : next->first) - first);
    if (next != stored.end() && next->contains(first)) {
      archive_.read(first, values.first(count));
    } else {
      count = recompute(first, values.first(count), stored, next);
    }
    first += count;
    values = values.subspan(count);
  }
}

Heap Replay::recompute(Heap first, std::span<Value> values, const Ranges& stored, Ranges::const_iterator next) {
  const std::span<const Range> earlier(stored.begin(), next);
  const auto is_waypoint = [&](Range range) { return range.size() >= state_.waypoint_length; };
  const std::optional<OctalRules> rules = as_octal(game_);
  if (!rules || rules->leave_two.empty() || !state_.space || !can_propose(state_.space->mask) ||
      state_.waypoint_length < history_needed(*rules, state_.space->last_rare) || earlier.empty() ||
      earlier.front().first != 0 || !is_waypoint(earlier.front())) {
    throw Error(fmt::format("heap {} is not stored, and no waypoint comes before it", first));
  }
  const Range waypoint = *std::find_if(earlier.rbegin(), earlier.rend(), is_waypoint);
  if (!cursor_) cursor_ = std::make_unique<Cursor>(game_, state_, archive_, settings_);
  if (!cursor_->serves(first, waypoint)) cursor_->load(waypoint, next == stored.end() ? state_.size : next->first);
  const Heap count = cursor_->read(first, values);
  if (next != stored.end() && first + count == next->first) cursor_->run_into(*next);
  return count;
}

}  // namespace grundy
