// What the checker may be told about where to look first. It trusts none of it: a hint can name a move, and the checker
// then finds for itself whether that move is legal and what it gives. So hints decide the time, and never the verdict.
#pragma once

#include <algorithm>

#include "kernels/check/held_heaps.h"

namespace grundy {

struct RarePart {
  Heap heap = 0;
  Short value = 0;
};

// Those of the ascending parts that lie among these heaps.
inline std::span<const RarePart> parts_among(std::span<const RarePart> parts, Range heaps) {
  const auto from = [&](Heap heap) { return std::ranges::lower_bound(parts, heap, {}, &RarePart::heap); };
  return {from(heaps.first), from(heaps.end)};
}

// What the checker knows of some heaps that it is about to check.
struct Scene {
  const OctalRules& rules;
  std::optional<Classes> classes;  // if it makes use of a sparse space
  std::span<const RarePart> rare;  // then all the rare heaps from 1 on and below heaps.end, ascending
  const HeldHeaps& held;
  Range heaps;
  Short largest = 0;  // no value that it holds below heaps.end is larger
  Heap depth = 0;  // it holds both parts of every split whose smaller part is at most this, and uses no deeper witness

  // Whether an option of this value can come only from a move that does not split, or that leaves a rare part.
  bool needs_rare_part(Heap heap, Value option) const {
    return rules.leave_two.empty() || (classes && !classes->is_rare(heap, option));
  }
};

// It takes `removed` counters, and splits off `part`. It leaves one heap if that is 0.
struct MoveHint {
  Heap part = 0;
  Heap removed = 0;
};

// The parts of one value, among those that lie 512 distances from this one on. A distance is a part and a removal.
struct StencilHint {
  Heap distance = 0;
  Value value = 0;
};

struct Hints {
  Heap task_heaps = kRowHeaps;       // so many are checked in one go
  std::vector<std::int64_t> scores;  // by rare heap; the splits with the best come first

  // Unless it is empty, this has for each value the moves to try for it on planes, and the rest is not used.
  std::vector<std::vector<MoveHint>> pivots;

  Heap marked_rare = 0;            // the splits of so many of the best are tried one by one for all common values,
  std::vector<Heap> marked_parts;  // and those with these smaller parts for all values
  std::vector<StencilHint> stencils;
  double open_per_stencil = 0;  // more stencils pay only while so many options are open for each of them
};

struct SplitHint {
  Heap heap = 0;
  Heap part = 0;
};

class Guide {
 public:
  virtual ~Guide() = default;

  // It may change the hints that it gave last.
  virtual void advise(const Scene& scene, Hints& hints) = 0;

  // After the heaps of the last scene: how many options its pivots left to be searched for.
  virtual void note_searches(Heap /*heaps*/, Heap /*searches*/) {}

  // Splits that may close what is open in the block from `first` on. Any thread may call it.
  virtual std::vector<SplitHint> search(const Scene& scene, Heap first, std::span<const OpenRow> rows) = 0;
};

}  // namespace grundy
