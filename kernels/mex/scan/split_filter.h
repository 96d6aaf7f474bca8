// Tests a vector of splits against a whole set of wanted values at once, by table lookups.
// The wanted values lie within one band of 128. Memory: up to four bytes for each heap.
#pragma once

#include <array>

#include "kernels/mex/space/history_view.h"
#include "kernels/support/machine.h"

namespace grundy {

inline constexpr Value kBandValues = 128;
using BandSet = std::array<std::uint64_t, 2>;

// A whole history, each value cut into two bytes: one selects a byte of a BandSet and one a bit of that byte.
// Each carries part of the band's number in its high bits, so that a value of another band selects nothing.
struct SplitBytes {
  static constexpr Heap kPadding = 4 * kLineBytes;
  static std::uint8_t byte_selector(Value value) { return static_cast<std::uint8_t>(value >> 3); }
  static std::uint8_t bit_selector(Value value) { return static_cast<std::uint8_t>((value & 7) | (value >> 11 << 3)); }

  // Takes in heaps up to size - 1, for rests up to size + `ahead`.
  void extend(const ShortValue* values, Heap size, Heap ahead);

  Heap count = 0;
  Heap mirror = 0;
  bool high_bits = false;                               // some bit selector carries part of a band's number
  std::array<AlignedVector<std::uint8_t>, 2> forward;   // heap n at kPadding + n
  std::array<AlignedVector<std::uint8_t>, 2> reversed;  // heap n at mirror - 1 - n
};

// Removes from `wanted` the values of the splits (i, rest - i) for from <= i < to, and stops once it is empty.
void strike_splits(const SplitBytes& bytes, Heap rest, Heap from, Heap to, Value band, BandSet& wanted);

// Sets bit i of `set` where flags[i] is not 0. `count` is a multiple of 64.
void add_flags(const std::uint8_t* flags, Value count, std::uint64_t* set);

}  // namespace grundy
