// The terms of a stretch of heaps: every move that does not split, and every split that leaves a rare part. No other
// move gives a common value.
#pragma once

#include "kernels/check/guide.h"

namespace grundy {

class StretchTerms {
 public:
  // `far` gets what the window lacks. It and the scene must outlive this. The splits of the `marked` best parts are
  // for `mark`, and `strike` leaves them out.
  StretchTerms(const Scene& scene, std::span<const std::int64_t> scores, Heap marked, FarHeaps& far,
               const FarHeaps::Opener& open);

  // Tries every term.
  bool give(Heap heap, Short option) const;

  // Tries every term, and appends the place in the stretch of each heap whose own value one may give.
  void find_own(Range heaps, std::vector<Heap>& found) const;

  // Closes common values of the block that starts at heap `first`.
  void mark(Heap first, std::span<const Short> values, OpenRow* rows) const;

  // Takes common values out of `lacking`, which is of the block that starts at heap `first`.
  void strike(Heap first, std::vector<BlockOption>& lacking) const;

 private:
  struct Term {
    Heap distance;
    Short value;
  };

  std::vector<Term> list(std::span<const std::int64_t> scores, Heap marked);
  void copy_as_bytes(std::span<const Term> terms, const Ranges& sources);
  template <class Lane>
  void strike_with(std::span<const MoveOf<Lane>> moves, Heap first, std::vector<BlockOption>& lacking) const;

  const Scene& scene_;
  std::vector<MoveOf<Short>> moves_;   // their places count from the stretch's first heap
  std::vector<MoveOf<Short>> marked_;  // these stand for the first `marked_count_` of them
  std::vector<Heap> marked_places_;
  Heap marked_count_ = 0;
  std::vector<Heap> shifts_;

  // The same moves, and the heaps' own values, if a byte tells every option apart. Bytes are compared twice as fast.
  Short kept_bits_ = 0;
  std::vector<std::uint8_t> bytes_;
  std::vector<MoveOf<std::uint8_t>> byte_moves_;
};

// For mark_moves. A split by the largest removal gives the same option as one by a smaller removal, from an earlier
// heap.
std::vector<Heap> shifts_of_removals(const OctalRules& rules);

}  // namespace grundy
