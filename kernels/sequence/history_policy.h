// How much of its history a game with a sparse space keeps, given what it has needed and what the user allows.
#pragma once

#include "kernels/sequence/history.h"
#include "kernels/sequence/settings.h"

namespace grundy {

inline constexpr Heap kShortestBatch = 512;

struct HistoryNeed {
  // Lengths for the prefix and for the window alike.
  Heap least = 0;    // what proposals and pivots cannot do without
  Heap deepest = 0;  // what witnesses have needed so far

  // What late rare heaps need of each, as far as they cannot have it from a store.
  Heap prefix = 0;
  Heap window = 0;
};

// No late rare heap is nearer than this, so that the heaps it pairs with are proposed well before they are read.
inline constexpr Heap kNearestLate = 4096;

class HistoryPolicy {
 public:
  explicit HistoryPolicy(const Settings& settings);

  // How many heaps may be in memory.
  Heap capacity() const { return capacity_; }

  // A value for RareList::late_from. The last few rare heaps are late if they lie far past the others, and any are that
  // the memory cannot reach. Ranks that share slots have no late terms, so for them only the second holds.
  Heap late_from(const RareList& rare) const;

  // Whether a window that reaches back so far is better kept in a store.
  bool spills(Heap reach) const { return memory_bytes_ > 0 && History::bytes_for(reach) > memory_bytes_ / 3; }

  // The most that the echoes may then take.
  std::uint64_t echo_bytes() const { return memory_bytes_ / 8; }

  // What the kernels' tables may take, beside a history of this size.
  std::uint64_t spare_bytes(HistoryNeed need, Heap size) const;

  // Reserves so many bytes for the kernels' tables and the echoes, which lowers the capacity.
  void set_aside(std::uint64_t bytes);

  // Throws MemoryError if so many bytes are not allowed.
  void require(std::uint64_t bytes, Heap heap) const;

  // How long the prefix and the window should each be.
  Heap length(HistoryNeed need) const;

  // The most heaps that are in memory on the way to `size`: over the capacity only if the game needs that.
  Heap most_held(HistoryNeed need, Heap size) const;

  // Forgets all that the need allows.
  void trim(History& history, HistoryNeed need, Heap keep_from) const;

  // Forgets heaps if it is time to, and reserves room. Returns the end of the batch that fits, at most `end`.
  Heap make_room(History& history, HistoryNeed need, Heap keep_from, Heap end) const;

 private:
  Range forgettable(const History& history, HistoryNeed need, Heap keep_from) const;

  Thresholds thresholds_;
  bool shared_;
  std::uint64_t memory_bytes_;
  Heap capacity_ = 0;
};

}  // namespace grundy
