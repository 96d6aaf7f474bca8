// What a checkpoint must hold, beside values, for a sequence to go on.
#pragma once

#include <optional>
#include <vector>

#include "kernels/mex/space/mask.h"
#include "kernels/support/ranges.h"

namespace grundy {

struct RareHeap {
  Heap heap = 0;
  Value value = 0;

  friend bool operator==(const RareHeap&, const RareHeap&) = default;
};

// What the engine has established about a game's sparse space.
struct SparseSpace {
  Mask mask;           // covers all 32 bits, and so classes values not yet seen
  Heap last_rare = 0;  // no later heap is rare

  // From heap `since` on, every witness was a non-splitting move or a split with a part of at most `deepest_witness`.
  Heap since = 0;
  Heap deepest_witness = 0;

  // All the rare heaps after `last_early`, so that nobody has to read that far to find them. It may be empty.
  std::vector<RareHeap> late = {};
  Heap last_early = 0;

  friend bool operator==(const SparseSpace&, const SparseSpace&) = default;
};

// How far the search of the next heap's splits has come. None is under way if no value is lacking.
struct DeepProgress {
  std::vector<Value> lacking;  // the rare values below its proposal that have no witness yet, ascending
  Ranges parts;                // the smaller parts that are yet to be tried

  friend bool operator==(const DeepProgress&, const DeepProgress&) = default;
};

struct SequenceState {
  Heap size = 0;  // heaps 0..size-1 are proved
  std::optional<SparseSpace> space;

  // Memory holds heaps 0..prefix_end-1 and window_first..size-1. They meet while the history is whole.
  // A checkpoint stores both, and each to stored_length() at least.
  Heap prefix_end = 0;
  Heap window_first = 0;

  // Given the prefix, any stored range this long is a waypoint: the heaps after it can be recomputed. The length grows
  // only when the prefix has taken in all earlier waypoints. It is 0 if the game needs its whole history.
  Heap waypoint_length = 0;

  Value largest = 0;  // of the values so far; the engine needs it only where the history is not whole

  DeepProgress deep = {};

  // The memory cannot hold a window as long as a waypoint. The engine reads that from its archive, which must have it.
  bool spills = false;

  // The newest heap is rare, and was proved so without the whole history. Nothing can follow it until all earlier heaps
  // are at hand again. Meanwhile they are recomputed from the waypoints that the run had before.
  bool woken() const { return space && waypoint_length > 0 && waypoint_length <= space->last_rare; }

  // How long the stored prefix and window must be. After a late rare heap, witnesses too lie among the heaps around it.
  Heap stored_length() const {
    return space && !space->late.empty() && !woken() ? with_margin(waypoint_length) : waypoint_length;
  }
  static Heap with_margin(Heap length) { return length + length / 4; }

  bool whole() const { return window_first <= prefix_end; }

  // The unbroken stretch in memory that ends with the newest heap.
  Range window() const { return {whole() ? 0 : window_first, size}; }
  friend bool operator==(const SequenceState&, const SequenceState&) = default;
};

}  // namespace grundy
