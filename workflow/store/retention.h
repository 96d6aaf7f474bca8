// Which heaps a run keeps, and which of its files are merged. Arithmetic only.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/sequence/sequence_state.h"
#include "kernels/support/ranges.h"

namespace grundy {

// The heaps without which a sequence cannot be resumed: its prefix and its window.
Ranges needed_to_resume(const SequenceState& state);

// What must be stored even between checkpoints. A replay needs the prefix, and the engine lets go of what late rare
// heaps need only once that is stored.
Ranges needed_between_checkpoints(const SequenceState& state);

// The state as a checkpoint holds it. The engine lets its window grow between trims, but a split needs both parts, so
// a window that is longer than the prefix is not worth storing. Neither is shorter than a waypoint, though in memory
// they may be.
SequenceState state_to_store(SequenceState state);

// A waypoint ends at each multiple of the spacing. The spacing doubles as the run grows, so that the waypoints of a
// longer run are among those that it has stored on the way.
class WaypointGrid {
 public:
  static constexpr Heap kSparseness = 128;  // waypoints hold at most one heap in this many
  static constexpr Heap kMostWaypoints = 512;

  WaypointGrid() = default;
  explicit WaypointGrid(const SequenceState& state);

  // The answer is the same throughout a chunk.
  bool contains(Heap heap) const { return length_ > 0 && heap % spacing_ >= spacing_ - length_; }
  Ranges below(Heap end) const;

 private:
  Heap length_ = 0;
  Heap spacing_ = 0;
};

// What is needed to resume, and the waypoints. A woken run will need all that it has.
Ranges kept_under_waypoints(const SequenceState& state);

inline constexpr std::size_t kMostSegments = 128;

// A merge needs as much free space as it writes, and holds the run up meanwhile.
inline constexpr std::uint64_t kLargestMergeBytes = std::uint64_t{1} << 34;

// The places of some neighbouring files to merge, given the sizes of all; none while the small ones are few enough.
// The largest is at most two thirds of the result, so a byte is rewritten a logarithmic number of times.
Range choose_merge(std::span<const std::uint64_t> sizes, std::size_t most_segments);

struct FileCounts {
  double files = 0;
  double largest_bytes = 0;
};

// What merging leaves of so many segments of this size.
FileCounts files_after_merging(double segments, double bytes_each);

}  // namespace grundy
