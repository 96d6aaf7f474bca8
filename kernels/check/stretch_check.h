// Checks a stretch of heaps against the values that are held. A heap passes if no move gives its own value, and each
// smaller value is given by a move that was tried. A heap for which it cannot show both is a doubt, which the plain
// check then decides. docs/verifying.md has the argument.
#pragma once

#include <atomic>

#include "kernels/check/terms.h"
#include "kernels/support/machine.h"

namespace grundy {

struct Doubt {
  Heap heap = 0;
  bool own_value = false;  // if not, its own value is known to be no option

  auto operator<=>(const Doubt&) const = default;
};

class StretchCheck {
 public:
  // In a game that splits, the stretch may be only half as long as the heaps before it, and must start at four times
  // the smallest heap that every digit can split, or later. No value up to its end may be too large for a Short. `far`
  // gets what the window lacks. All must outlive this.
  StretchCheck(const Scene& scene, const Hints& hints, Guide* guide, FarHeaps& far, const FarHeaps::Opener& open);

  Heap tasks() const { return (scene_.heaps.size() + task_heaps_ - 1) / task_heaps_; }

  // Any thread may run a task.
  std::vector<Doubt> run(Heap task) const;

  // How many options the planes have left to be searched for.
  Heap searches() const { return searches_; }

 private:
  bool is_legal(MoveHint move, Heap heap) const;
  void place_pivots();
  void cut_stencils();

  bool has_option(Heap heap, Short option, Heap depth) const;
  void check_own_values(Range heaps, std::vector<Doubt>& doubts) const;
  void check_on_planes(Range heaps, std::vector<Doubt>& doubts) const;
  void check_on_rows(Range block, std::vector<Doubt>& doubts) const;
  void close_by_terms(Range block, std::span<OpenRow> rows) const;
  void close_by_splits(Range block, std::span<OpenRow> rows) const;

  const Scene& scene_;
  const OctalRules& rules_;
  const Hints& hints_;
  Guide* const guide_;
  const Heap task_heaps_;
  const bool on_planes_;
  const StretchTerms terms_;

  std::vector<MoveOf<Short>> marked_splits_;
  AlignedVector<SplitStencil> stencils_;
  ValuePlanes planes_{};
  std::vector<PivotOffsets> pivots_;
  mutable std::atomic<Heap> searches_ = 0;
};

}  // namespace grundy
