#include "kernels/sequence/replay.h"

#include <algorithm>

#include "kernels/mex/split_search.h"
#include "kernels/sequence/history.h"
#include "kernels/sequence/plane_pipeline.h"

namespace grundy {
namespace {

constexpr Heap kSampleHeaps = Heap{1} << 16;  // enough to plan the planes by
constexpr Heap kLongestStretch = Heap{1} << 20;

RareList read_rare_heaps(ValueSource& source, const SparseSpace& space) {
  RareList rare{space.mask, {}, {}};
  std::vector<Value> buffer(std::min(space.last_rare + 1, kLongestStretch));
  for (Heap first = 0; first <= space.last_rare; first += std::ssize(buffer)) {
    const std::span values(buffer.data(), std::min(std::ssize(buffer), space.last_rare + 1 - first));
    source.read(first, values);
    for (Heap i = 0; i < std::ssize(values); ++i) rare.note(first + i, values[i]);
  }
  return rare;
}

}  // namespace

// A window that moves on from a waypoint.
class Replay::Cursor {
 public:
  Cursor(const Game& game, const SequenceState& state, Archive& archive, const Settings& settings)
      : rules_(as_octal(game).value()),
        rare_(read_rare_heaps(archive, state.space.value())),
        length_(std::max(state.waypoint_length, kSampleHeaps)),
        settings_(settings) {}

  // Whether reaching `heap` from here beats loading this waypoint.
  bool serves(Heap heap, Range waypoint) const {
    return history_.size() > 0 && history_.view().oldest_recent() <= heap && history_.size() >= waypoint.end;
  }

  void load(Archive& archive, Range waypoint) {
    proposer_.reset();
    history_ = History();
    history_ = History(archive, 0, std::max(waypoint.first, waypoint.end - length_), waypoint.end);
  }

  // Reads as many as are at hand, at least one.
  Heap read(Heap first, std::span<Value> values) {
    while (history_.size() <= first) advance(first + std::ssize(values));
    const Heap count = std::min(std::ssize(values), history_.size() - first);
    history_.copy(first, values.first(count));
    return count;
  }

 private:
  void advance(Heap wanted_end) {
    if (settings_.interrupted && settings_.interrupted()) throw Interrupted();
    const Heap size = history_.size();
    if (history_.window_length() > length_ + std::max(length_ / 2, 4 * kLongestStretch))
      history_.forget(0, size - length_);

    const std::span sample = history_.newest(kLongestStretch);
    const int threads = team_size(settings_);
    if (!proposer_ || size >= planned_at_ + kSampleHeaps) {
      plan_ = plan_planes(rules_, rare_, sample, threads, plan_);
      planned_at_ = size;
    }
    if (!proposer_ || !proposer_->plan().same_layout(plan_)) {
      const std::span window = history_.newest(size);
      const Value largest =
          std::max(largest_of(window.data(), std::ssize(window)), largest_of(rare_.values.data(), rare_.count()));
      proposer_ = std::make_unique<Proposer>(rules_, rare_, plan_, history_.view(), size, largest);
    }

    // A short waypoint is a poor sample, so its plan serves only until there is a good one.
    const Heap longest = std::ssize(sample) < kSampleHeaps ? kSampleHeaps : kLongestStretch;
    const Heap end = size + std::min(round_up(wanted_end - size, kPlaneHeaps), longest);
    history_.reserve(end);
    std::unique_ptr<Proposer> proposer = std::move(proposer_);  // an exception leaves none half used
    propose_batch({.history = history_.view(), .first = size, .end = end, .threads = threads}, *proposer);
    proposer_ = std::move(proposer);
    history_.grow_to(end);
  }

  OctalRules rules_;
  RareList rare_;
  Heap length_;
  const Settings& settings_;
  History history_;
  std::unique_ptr<Proposer> proposer_;
  PlanePlan plan_;
  Heap planned_at_ = 0;
};

Replay::Replay(const Game& game, const SequenceState& state, Archive& archive, Settings settings)
    : game_(game), state_(state), archive_(archive), settings_(std::move(settings)) {}

Replay::~Replay() = default;

void Replay::read(Heap first, std::span<Value> values) {
  if (first < 0 || std::ssize(values) > state_.size - first) {
    throw Error("heap " + std::to_string(first + std::ssize(values) - 1) + " has not been proved");
  }
  const std::vector<Range> stored = archive_.stored();
  while (!values.empty()) {
    const auto next = std::ranges::upper_bound(stored, first, {}, &Range::end);
    Heap count = std::ssize(values);
    if (next != stored.end()) count = std::min(count, (next->contains(first) ? next->end : next->first) - first);
    if (next != stored.end() && next->contains(first)) {
      archive_.read(first, values.first(count));
    } else {
      count = recompute(first, values.first(count), {stored.begin(), next});
    }
    first += count;
    values = values.subspan(count);
  }
}

Heap Replay::recompute(Heap first, std::span<Value> values, std::span<const Range> earlier) {
  const auto is_waypoint = [&](Range range) { return range.size() >= state_.waypoint_length; };
  const std::optional<OctalRules> rules = as_octal(game_);
  if (!rules || rules->leave_two.empty() || !state_.space || !planes_can_use(state_.space->mask) ||
      state_.waypoint_length < first_plane_heap(*rules, state_.space->last_rare) || earlier.empty() ||
      earlier.front().first != 0 || !is_waypoint(earlier.front())) {
    throw Error("heap " + std::to_string(first) + " is not stored, and no waypoint comes before it");
  }
  const Range waypoint = *std::find_if(earlier.rbegin(), earlier.rend(), is_waypoint);
  if (!cursor_) cursor_ = std::make_unique<Cursor>(game_, state_, archive_, settings_);
  if (!cursor_->serves(first, waypoint)) cursor_->load(archive_, waypoint);
  return cursor_->read(first, values);
}

}  // namespace grundy
