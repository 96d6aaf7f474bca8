#include "workflow/store/retention.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/sequence/sink.h"

namespace grundy {

Ranges needed_to_resume(const SequenceState& state) {
  return joined({{0, std::min(state.prefix_end, state.size)}, {state.window_first, state.size}});
}

Ranges needed_between_checkpoints(const SequenceState& state) {
  if (state.whole() && (!state.space || state.space->late.empty())) return {};
  const Heap length = state.stored_length();
  return joined({{0, std::max(state.whole() ? 0 : state.prefix_end, length)},
                 {state.spills ? state.size - length : state.size, state.size}});
}

SequenceState state_to_store(SequenceState state) {
  if (state.whole()) return state;
  state.prefix_end = std::max(state.prefix_end, state.stored_length());
  state.window_first =
      std::min(std::max(state.window_first, state.size - state.prefix_end), state.size - state.stored_length());
  if (state.whole()) state.prefix_end = state.window_first = state.size;
  return state;
}

WaypointGrid::WaypointGrid(const SequenceState& state) {
  if (state.waypoint_length <= 0 || state.waypoint_length > kMaxHeap / 2 / kSparseness) return;
  length_ = (state.waypoint_length + kChunkHeaps - 1) / kChunkHeaps * kChunkHeaps;
  spacing_ = length_ * kSparseness;
  while (state.size / spacing_ > kMostWaypoints) spacing_ *= 2;
}

Ranges WaypointGrid::below(Heap end) const {
  Ranges waypoints;
  for (Heap first = spacing_ - length_; length_ > 0 && first < end; first += spacing_) {
    waypoints.push_back({first, std::min(first + length_, end)});
  }
  return waypoints;
}

Ranges kept_under_waypoints(const SequenceState& state) {
  if (state.woken()) return {{0, state.size}};
  std::vector<Range> kept = WaypointGrid(state).below(state.size);
  std::ranges::copy(needed_to_resume(state), std::back_inserter(kept));
  return joined(std::move(kept));
}

Range choose_merge(std::span<const std::uint64_t> sizes, std::size_t most_segments) {
  constexpr Heap kMostAtOnce = 16;
  Range best;
  const auto is_small = [](std::uint64_t size) { return size <= kLargestMergeBytes / 2; };
  if (std::cmp_less_equal(std::ranges::count_if(sizes, is_small), most_segments)) return best;
  double least_cost = std::numeric_limits<double>::infinity();  // bytes written for each file saved
  for (Heap first = 0; first < std::ssize(sizes); ++first) {
    std::uint64_t total = sizes[first];
    std::uint64_t largest = total;
    for (Heap last = first + 1; last < std::min(first + kMostAtOnce, std::ssize(sizes)); ++last) {
      total += sizes[last];
      if (total > kLargestMergeBytes) break;
      largest = std::max(largest, sizes[last]);
      const double cost = static_cast<double>(total) / static_cast<double>(last - first);
      if (3 * largest > 2 * total || cost >= least_cost) continue;
      least_cost = cost;
      best = {first, last + 1};
    }
  }
  return best;
}

FileCounts files_after_merging(double segments, double bytes_each) {
  // After so many segments, the large files only go on at the same rate.
  const double played = std::min(std::ceil(segments), 20'000.0);
  const auto each = static_cast<std::uint64_t>(std::min(bytes_each, 0x1p62));
  std::vector<std::uint64_t> small;
  FileCounts large{0, bytes_each};
  for (int count = 0; count < played; ++count) {
    small.push_back(each);
    const Range places = choose_merge(small, kMostSegments);
    const auto merged = small.begin() + (places.size() > 0 ? places.first : std::ssize(small) - 1);
    if (places.size() > 0) {
      *merged = std::accumulate(merged, merged + places.size(), std::uint64_t{0});
      small.erase(merged + 1, merged + places.size());
    }
    large.largest_bytes = std::max(large.largest_bytes, static_cast<double>(*merged));
    if (*merged <= kLargestMergeBytes / 2) continue;
    small.erase(merged);
    ++large.files;
  }
  const double later = large.files > 0 ? (std::ceil(segments) - played) * bytes_each / (0.75 * kLargestMergeBytes) : 0;
  return {std::ceil(large.files + later) + static_cast<double>(small.size()), large.largest_bytes};
}

}  // namespace grundy
