// A place in the sequence that is watched for in all that follows. Once the window before it comes again, so does
// everything after it. The window is kept as signatures, and the heaps after it as grams.
// Memory: 250 kB, whatever the length of the window.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kernels/period/repeats.h"

namespace grundy {

class Anchor {
 public:
  // The sequence must be sampled once in so many heaps.
  static constexpr Heap kStride = 8192;

  // How many heaps from its own on an anchor reads.
  static constexpr Heap kProbe = kStride + kGram - 1;

  // The window is the `depth` >= 1 heaps before `heap`.
  Anchor(ValueSource& values, Heap heap, Heap depth);

  // Takes the words of one anchor off the front. Throws Error.
  static Anchor load(std::span<const std::int64_t>& words);
  void save(std::vector<std::int64_t>& words) const;

  // `hash` is of the gram that starts at heap `sample`.
  void look_at(ValueSource& values, Heap sample, std::uint64_t hash);

  Heap heap() const { return heap_; }
  Heap depth() const { return depth_; }

  // How much later the window came again. Only signatures say so, so it is a candidate for a proof.
  std::optional<Heap> shift() const { return shift_ > 0 ? std::optional(shift_) : std::nullopt; }

 private:
  Anchor(Heap heap, Heap depth, std::vector<Value> probe);
  bool window_ends_at(ValueSource& values, Heap end) const;

  Heap heap_;
  Heap depth_;
  Heap shift_ = 0;
  Spot spot_;
  std::vector<std::uint32_t> signatures_;  // of pieces that double in length, going back
  std::vector<Value> probe_;
  GramIndex index_;
};

// Takes a word from `least` to `most` off the front of a saved search. Throws Error.
std::int64_t take_word(std::span<const std::int64_t>& words, std::int64_t least, std::int64_t most);

}  // namespace grundy
