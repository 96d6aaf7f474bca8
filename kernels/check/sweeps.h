// The checker's vector loops. Each tries moves that its caller names, and reports only options that they really give.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/check/classes.h"
#include "kernels/support/ranges.h"

namespace grundy {

using Short = std::uint16_t;

// The loops take only values below this. It also stands for a heap that does not exist, which so gives no option.
inline constexpr Short kNoHeap = 1 << 15;

// A loop may read so many items past the last that it is asked about.
inline constexpr Heap kOverread = 512;

// One move from each of some consecutive heaps: the i-th has the option value ^ others[i].
template <class Lane>
struct MoveOf {
  const Lane* others;
  Lane value;
};
using Moves = std::span<const MoveOf<Short>>;
using ByteMoves = std::span<const MoveOf<std::uint8_t>>;

// Copies values, with kNoHeap for any that is too large. Returns the largest copy.
Short narrow_values(const Value* values, Heap count, Short* copies);
Value largest_value(std::span<const Value> values);
void widen_values(const Short* values, Heap count, Value* copies);

// A value without the bit just above `kept_bits`, which are its lowest ones, cut to a byte. That commutes with xor.
inline std::uint8_t byte_of(Short value, Short kept_bits) { return (value & kept_bits) | (value >> 1 & ~kept_bits); }
void cut_to_bytes(const Short* values, Heap count, Short kept_bits, std::uint8_t* bytes);

// How many of the heaps from `first` on, whose values these are, are rare.
Heap count_rare_heaps(const Classes& classes, Heap first, std::span<const Short> values);

// Appends each i among `places` for which some move gives own[i].
void find_own_values(Moves moves, const Short* own, Range places, std::vector<Heap>& found);
void find_own_bytes(ByteMoves moves, const std::uint8_t* own, Range places, std::vector<Heap>& found);

// The same for `count` moves, of which the k-th has the value small[k], and its others at large - k.
void find_own_by_splits(const Short* small, Heap count, const Short* large, const Short* own, Range places,
                        std::vector<Heap>& found);

// Whether small[i] ^ large[-i] is `option` for some i below `count`.
bool splits_give(const Short* small, const Short* large, Heap count, Short option);

// A row has a bit for each heap of a block that is not yet known to have one value as an option.
inline constexpr Heap kRowHeaps = 256;
struct alignas(32) OpenRow {
  std::array<std::uint8_t, kRowHeaps / 8> bytes;
};

// Calls `visit` with the place of each bit.
template <class Visit>
void for_each_open(const OpenRow& row, Visit visit) {
  static_assert(std::endian::native == std::endian::little);
  for (Heap first = 0; std::uint64_t word : std::bit_cast<std::array<std::uint64_t, kRowHeaps / 64>>(row)) {
    for (; word != 0; word &= word - 1) visit(first + std::countr_zero(word));
    first += 64;
  }
}

Heap count_open(std::span<const OpenRow> rows);

// A bit for each of eight bytes, which are 0 or 1. The product gathers them in its highest byte.
inline std::uint8_t gather_flags(std::uint64_t bytes) { return bytes * 0x0102040810204080 >> 56; }

// Tries the moves one by one on the block that starts at `place`, and closes what they give in the rows `values`.
// A heap also gets the options of the heaps that lie `shifts` after it, each of which must be below kMostShift.
inline constexpr Heap kMostShift = 64;
void mark_moves(Moves moves, std::span<const Heap> shifts, Heap place, std::span<const Short> values, OpenRow* rows);

// A slot holds one wanted value for each heap of a block.
template <class Lane>
struct alignas(64) WantedSlot {
  static constexpr Lane kNothing = static_cast<Lane>(-1);

  std::array<Lane, kRowHeaps> values;
};

// Strikes out the values that the moves give. Each heap's other values end up in its first slots. Returns whether any
// are left.
bool strike_wanted(Moves moves, Heap place, std::span<WantedSlot<Short>> slots);
bool strike_wanted(ByteMoves moves, Heap place, std::span<WantedSlot<std::uint8_t>> slots);

// Bit i of gaps[s] is clear if heap m + distance + s + i, whatever m is, has a split into m and a part of this value.
// There are eight shifted copies, so that a load of bytes can start at any bit.
struct alignas(64) SplitStencil {
  std::uint8_t gaps[8][2 * kRowHeaps / 8];
  Heap distance;
  Short value;
};

// Closes what the stencils give the block whose first value is at `own`. `rows` has kSpareOpenRows after its `count`.
inline constexpr Short kSpareOpenRows = 32;
void stamp_stencils(std::span<const SplitStencil> stencils, const Short* own, OpenRow* rows, Short count);

// A plane has a bit for each heap that has one value: for `length` heaps from its origin on, and `depth` before it.
struct ValuePlanes {
  static constexpr Heap kUnit = 2048;  // both are multiples of this
  static constexpr Value kMost = 1024;

  std::uint8_t* origin;  // of the plane of value 0
  Heap stride;           // in bytes
  Heap depth;
  Heap length;
  Value count;  // a multiple of 16
};

// For the `count` heaps whose values start at `own`, and those before them. All must have a plane.
void draw_planes(const Short* own, Heap count, const ValuePlanes& planes);

struct BlockOption {
  Short place;  // in a block
  Short value;
};

// The moves that are tried for one value. A move that goes back 8q + r heaps is in list r, as the offset from the
// origin of q bytes earlier in the plane that it needs.
using PivotOffsets = std::array<std::vector<std::int32_t>, 8>;

// Appends each value below a heap's own that none of that value's pivots is seen to give it.
void sift_by_pivots(const ValuePlanes& planes, std::span<const PivotOffsets> pivots,
                    std::span<std::vector<BlockOption>> lacking_by_block);

}  // namespace grundy
