// How indices, slots and terms lie in memory, for the loops over them.
#pragma once

#include <cstdint>

#include "kernels/mex/space/history_view.h"
#include "kernels/support/machine.h"

namespace grundy {

inline constexpr Heap kSlotHeaps = 64;
inline constexpr std::uint8_t kFullGroup = 255;
inline constexpr Value kPageGroups = 256;  // a page is as many groups as one byte can number

// The heaps' indices, in the forms that the loops want. `groups` has bits 3 to 10 of an index. `members` has its low
// four bits, and above them its page, which is the bits from 11 on. `low` is its low byte, and `doubled` twice the
// index.
struct IndexBytes {
  // For a heap that is rare, or not yet known.
  static constexpr std::uint8_t kNoMember = 1 << 7;
  static constexpr std::uint8_t kNoLow = 255;
  static constexpr ShortValue kNoIndex = 1 << 15;

  static std::uint8_t group_of(Value index) { return static_cast<std::uint8_t>(index >> 3); }
  static std::uint8_t page_of(Value index) { return static_cast<std::uint8_t>(index >> 11 << 4); }
  static std::uint8_t member_of(Value index) { return static_cast<std::uint8_t>((index & 15) | page_of(index)); }

  std::uint8_t* groups;
  std::uint8_t* members;
  std::uint8_t* low;
  ShortValue* doubled;

  IndexBytes operator+(Heap heaps) const { return {groups + heaps, members + heaps, low + heaps, doubled + heaps}; }

  // Gives so many heaps no index.
  void blank(Heap count) const {
    std::fill_n(groups, count, 0);
    std::fill_n(members, count, kNoMember);
    std::fill_n(low, count, kNoLow);
    std::fill_n(doubled, count, kNoIndex);
  }
};

struct alignas(kLineBytes) Slot {
  std::uint8_t marks[kSlotHeaps];  // a bit for each member of the group that is an option
  std::uint8_t group[kSlotHeaps];
  std::uint8_t page[kSlotHeaps];  // the group's page, in the same bits as in IndexBytes::members

  Value first_index(Heap lane) const { return Value{page[lane]} << 7 | Value{group[lane]} << 3; }
};

// Heap n has the option whose index is this term's xor that of heap n - distance.
struct SlotTerm {
  static constexpr int kTableBytes = 64;

  SlotTerm(Heap distance, Value index)
      : source(-distance),
        table(index % 16 * kTableBytes),
        group(IndexBytes::group_of(index) * 0x01010101U),
        member(IndexBytes::member_of(index) * 0x01010101U),
        low(index % 256 * 0x01010101U),
        doubled(2 * index * 0x0001000100010001U) {}

  Heap source;
  std::uint32_t table;  // the offset in kMemberBits of the table for the index's low four bits
  // The index in the forms of IndexBytes. Each is repeated four times, so that it can be spread over lanes cheaply.
  std::uint32_t group;
  std::uint32_t member;
  std::uint32_t low;
  std::uint64_t doubled;
};

}  // namespace grundy
