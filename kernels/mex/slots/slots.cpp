#include "kernels/mex/slots/slots.h"

#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/slots/slots.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

// The compiler vectorises it.
void write_index_bytes(const DenseIndex& dense, std::span<const ShortValue> values, Heap first, IndexBytes bytes) {
  const Mask& mask = dense.mask();
  const auto bits = static_cast<ShortValue>(mask.bits);
  const auto below = static_cast<ShortValue>(dense.bits_below_dropped());
  const ShortValue swaps_every = mask.phase ? 1 : 0;
  ShortValue swaps = mask.swaps_at(first) ? 1 : 0;
  std::uint8_t* HWY_RESTRICT const groups = bytes.groups;
  std::uint8_t* HWY_RESTRICT const members = bytes.members;
  std::uint8_t* HWY_RESTRICT const low = bytes.low;
  ShortValue* HWY_RESTRICT const doubled = bytes.doubled;
  for (std::size_t i = 0; i < values.size(); ++i, swaps += swaps_every) {
    const ShortValue index = ((values[i] >> 1) & ~below) | (values[i] & below);
    ShortValue parity = values[i] & bits;
    for (const int half : {8, 4, 2, 1}) parity ^= parity >> half;
    groups[i] = IndexBytes::group_of(index);
    const ShortValue rare = ~(parity ^ swaps) & 1;
    members[i] = IndexBytes::member_of(index) | rare * IndexBytes::kNoMember;
    low[i] = index | rare * IndexBytes::kNoLow;
    doubled[i] = 2 * index | rare * IndexBytes::kNoIndex;
  }
}

// By the low four bits of a term's index and of a heap's: the option's bit in its group. The second and third tables
// give it only for an even and for an odd group.
struct MemberBits {
  std::uint8_t any[16];
  std::uint8_t by_parity[2][16];
  std::uint8_t unused[16];
};
alignas(kLineBytes) constexpr auto kMemberBits = [] {
  std::array<MemberBits, 16> all{};
  for (int term = 0; term < 16; ++term) {
    for (int heap = 0; heap < 16; ++heap) {
      all[term].any[heap] = all[term].by_parity[(term ^ heap) / 8][heap] = 1 << (term ^ heap) % 8;
    }
  }
  return all;
}();
static_assert(sizeof(MemberBits) == SlotTerm::kTableBytes);

HWY_INLINE const MemberBits& member_bits(const SlotTerm& term) {
  return *reinterpret_cast<const MemberBits*>(reinterpret_cast<const std::uint8_t*>(&kMemberBits) + term.table);
}

// What one term gives a vector of heaps.
template <bool kPaged>
struct TermOptions {
  HWY_INLINE TermOptions(const SlotTerm& term, IndexBytes block) {
    const ByteTag tag;
    const NibbleTable bits(member_bits(term).any);
    const Bytes member = hn::LoadU(tag, block.members + term.source);
    group = hn::Xor(hn::LoadU(tag, block.groups + term.source), spread_byte(term.group));
    page = hn::AndNot(hn::Set(tag, 15), hn::Xor(member, spread_byte(term.member)));
    bit = kPaged ? bits.within(hn::And(member, hn::Set(tag, 15))) : bits.unless_negative(member);
  }

  HWY_INLINE Bytes marks_for(const Slot& slot, Heap lane) const {
    const ByteTag tag;
    auto ours = hn::Eq(group, hn::Load(tag, slot.group + lane));
    if constexpr (kPaged) ours = hn::And(ours, hn::Eq(page, hn::Load(tag, slot.page + lane)));
    return hn::IfThenElseZero(ours, bit);
  }

  Bytes group;
  Bytes page;
  Bytes bit;
};

// The inner loop, for `count` slots, which are at most kSlots. Few slots take two vectors of heaps at once.
template <bool kPaged, int kSlots>
HWY_INLINE void mark_some(std::span<const SlotTerm> terms, IndexBytes block, Slot* slots, std::ptrdiff_t count) {
  if constexpr (kSlots > 1) {
    if (count < kSlots) return mark_some<kPaged, kSlots - 1>(terms, block, slots, count);
  }
  constexpr int kVectors = kByteLanes < kSlotHeaps && kSlots <= 5 ? 2 : 1;
  constexpr bool kInPairs = kByteLanes == 64;  // for one three-way OR
  const ByteTag tag;
  for (Heap first = 0; first < kSlotHeaps; first += kVectors * kByteLanes) {
    Bytes marks[kVectors][kSlots];
    const auto for_each = [&](auto visit) HWY_ATTR {
#pragma GCC unroll 16
      for (int i = 0; i < kVectors * kSlots; ++i) {
        visit(marks[i / kSlots][i % kSlots], slots[i % kSlots], first + i / kSlots * kByteLanes);
      }
    };
    for_each([&](Bytes& sum, const Slot& slot, Heap lane) HWY_ATTR { sum = hn::Load(tag, slot.marks + lane); });
    const SlotTerm* const end = terms.data() + terms.size();
    for (const SlotTerm* term = terms.data(); term < end; term += kInPairs ? 2 : 1) {
#pragma GCC unroll 2
      for (int vector = 0; vector < kVectors; ++vector) {
        const Heap lane = first + vector * kByteLanes;
        const TermOptions<kPaged> one(*term, block + lane);
        const TermOptions<kPaged> other(kInPairs ? *std::min(term + 1, end - 1) : *term, block + lane);
#pragma GCC unroll 16
        for (int k = 0; k < kSlots; ++k) {
          Bytes& sum = marks[vector][k];
          if constexpr (kInPairs) {
            sum = hn::Or3(sum, one.marks_for(slots[k], lane), other.marks_for(slots[k], lane));
          } else {
            add_marks(sum, one.marks_for(slots[k], lane));
          }
        }
      }
    }
    for_each([&](Bytes sum, Slot& slot, Heap lane) HWY_ATTR { hn::Store(sum, tag, slot.marks + lane); });
  }
}

template <bool kPaged>
HWY_NOINLINE void mark_all(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots) {
  constexpr int kMostAtOnce = kByteLanes == 64 ? 12 : kByteLanes > 1 ? 5 : 1;  // their marks stay in registers
  constexpr std::size_t kCachedTerms = 128;                                    // whose sources stay in L1
  for (std::size_t first = 0; first < terms.size(); first += kCachedTerms) {
    const std::span tile = terms.subspan(first, std::min(kCachedTerms, terms.size() - first));
    std::ptrdiff_t done = 0;
    for (std::ptrdiff_t lots = (std::ssize(slots) + kMostAtOnce - 1) / kMostAtOnce; lots > 0; --lots) {
      const std::ptrdiff_t count = (std::ssize(slots) - done) / lots;
      mark_some<kPaged, kMostAtOnce>(tile, block, &slots[done], count);
      done += count;
    }
  }
}

void mark_slots(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots, bool paged) {
  paged ? mark_all<true>(terms, block, slots) : mark_all<false>(terms, block, slots);
}

// Numbered slots, two to a row. One compare picks the row, and a lookup for each of the two gives its bit.
template <int kRows>
HWY_INLINE void mark_some_pairs(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots) {
  if constexpr (kRows > 1) {
    if (slots.size() <= 2 * (kRows - 1)) return mark_some_pairs<kRows - 1>(terms, block, slots);
  }
  const ByteTag tag;
  for (Heap lane = 0; lane < kSlotHeaps; lane += kByteLanes) {
    Bytes marks[2 * kRows];
#pragma GCC unroll 32
    for (Bytes& each : marks) each = hn::Zero(tag);
    for (const SlotTerm& term : terms) {
      const Bytes member = hn::LoadU(tag, block.members + lane + term.source);
      const Bytes even = NibbleTable(member_bits(term).by_parity[0]).unless_negative(member);
      const Bytes odd = NibbleTable(member_bits(term).by_parity[1]).unless_negative(member);
      const Bytes group = hn::Xor(hn::LoadU(tag, block.groups + lane + term.source), spread_byte(term.group));
      const Bytes row_start = hn::AndNot(hn::Set(tag, 1), group);
#pragma GCC unroll 16
      for (int row = 0; row < kRows; ++row) {
        const Bytes ours = hn::VecFromMask(tag, hn::Eq(row_start, hn::Load(tag, slots[2 * row].group)));
        add_marks(marks[2 * row], hn::And(ours, even));
        add_marks(marks[2 * row + 1], hn::And(ours, odd));
      }
    }
#pragma GCC unroll 32
    for (std::size_t k = 0; k < 2 * kRows; ++k) {
      if (k + 1 == 2 * kRows && k == slots.size()) break;
      hn::Store(hn::Or(marks[k], hn::Load(tag, slots[k].marks + lane)), tag, slots[k].marks + lane);
    }
  }
}

void mark_pairs(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots) {
  assert(slots.size() <= kPageGroups);
  constexpr int kRowsAtOnce = kByteLanes == 64 ? 8 : kByteLanes > 1 ? 5 : 1;  // their marks stay in registers
  constexpr std::size_t kCachedTerms = 128;
  for (std::size_t first = 0; first < terms.size(); first += kCachedTerms) {
    const std::span tile = terms.subspan(first, std::min(kCachedTerms, terms.size() - first));
    for (std::size_t done = 0; done < slots.size(); done += 2 * kRowsAtOnce) {
      mark_some_pairs<kRowsAtOnce>(tile, block, slots.subspan(done));
    }
  }
}

// Numbered slots make a grid. A term is compared once with each column and each row, and a slot takes their AND.
constexpr int kGridColumns = 8;

struct GridTerm {
  Bytes bit_in_column[kGridColumns];
  Bytes row_start;  // the first group of the row
};

// The inner loop, for the rows from slot `start` on, or kRows of them.
template <int kRows>
HWY_INLINE void mark_grid_rows(std::span<const GridTerm> terms, std::span<Slot> slots, std::size_t start, Heap lane) {
  if constexpr (kRows > 1) {
    if (start + (kRows - 1) * kGridColumns >= slots.size()) return mark_grid_rows<kRows - 1>(terms, slots, start, lane);
  }
  const ByteTag tag;
  Bytes marks[kRows * kGridColumns];
#pragma GCC unroll 32
  for (Bytes& each : marks) each = hn::Zero(tag);
  for (const GridTerm& term : terms) {
    Bytes in_row[kRows];
#pragma GCC unroll 4
    for (int row = 0; row < kRows; ++row) {
      const Bytes row_start = hn::Set(tag, static_cast<std::uint8_t>(start + row * kGridColumns));
      in_row[row] = hn::VecFromMask(tag, hn::Eq(term.row_start, row_start));
    }
#pragma GCC unroll 8
    for (int column = 0; column < kGridColumns; ++column) {
      const Bytes bit = in_register(term.bit_in_column[column]);
#pragma GCC unroll 4
      for (int row = 0; row < kRows; ++row) {
        Bytes& slot = marks[row * kGridColumns + column];
        slot = hn::OrAnd(slot, in_row[row], bit);
      }
    }
  }
#pragma GCC unroll 32
  for (std::size_t k = 0; k < kRows * kGridColumns; ++k) {
    if (k > (kRows - 1) * kGridColumns && start + k >= slots.size()) break;
    std::uint8_t* const earlier = slots[start + k].marks + lane;
    hn::Store(hn::Or(marks[k], hn::Load(tag, earlier)), tag, earlier);
  }
}

void mark_grid(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots) {
  assert(slots.size() <= kPageGroups);
  constexpr std::size_t kCachedTerms = 32;
  constexpr int kRowsAtOnce = kByteLanes == 64 ? 3 : 1;  // their marks stay in registers
  const ByteTag tag;
  const Bytes column_bits = hn::Set(tag, kGridColumns - 1);
  GridTerm tile[kCachedTerms];
  for (std::size_t first = 0; first < terms.size(); first += kCachedTerms) {
    const std::size_t count = std::min(kCachedTerms, terms.size() - first);
    for (Heap lane = 0; lane < kSlotHeaps; lane += kByteLanes) {
      for (std::size_t i = 0; i < count; ++i) {
        const TermOptions<false> options(terms[first + i], block + lane);
        const Bytes column = hn::And(options.group, column_bits);
        tile[i].row_start = hn::AndNot(column_bits, options.group);
#pragma GCC unroll 8
        for (int k = 0; k < kGridColumns; ++k) {
          tile[i].bit_in_column[k] = hn::IfThenElseZero(hn::Eq(column, hn::Set(tag, k)), options.bit);
        }
      }
      for (std::size_t start = 0; start < slots.size(); start += kRowsAtOnce * kGridColumns) {
        mark_grid_rows<kRowsAtOnce>({tile, count}, slots, start, lane);
      }
    }
  }
}

// A few lanes at a time, so that their flags stay in L1.
void scatter_marks(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots) {
  constexpr Heap kLanes = 16;
  constexpr std::size_t kScale = kLanes / 2;  // x86 multiplies an address by as much for nothing
  thread_local std::vector<std::uint8_t> table(kScale << 16);
  std::uint8_t* const flags = table.data();
  for (Heap first = 0; first < kSlotHeaps; first += kLanes) {
    std::memset(flags, 0, 8 * kLanes * slots.size());
    for (const SlotTerm& term : terms) {
      // A load waits for the addresses of earlier stores, so the loads come first.
      std::uint64_t options[kLanes / 4];
      const ShortValue* const sources = block.doubled + first + term.source;
#pragma GCC unroll 4
      for (Heap four = 0; four < kLanes / 4; ++four) {
        std::memcpy(&options[four], sources + 4 * four, 8);
        options[four] ^= term.doubled;
      }
#pragma GCC unroll 16
      for (Heap lane = 0; lane < kLanes; ++lane) {
        flags[kScale * (options[lane / 4] >> lane % 4 * 16 & 0xffff) + lane] = kFullGroup;
      }
    }
    const hn::CappedTag<std::uint8_t, kLanes> tag;
    for (Heap lane = 0; lane < kLanes; lane += hn::MaxLanes(tag)) {
      const std::uint8_t* row = flags + lane;
      for (Slot& slot : slots) {
        auto marks = hn::Zero(tag);
        for (int member = 0; member < 8; ++member, row += kLanes) {
          marks = hn::OrAnd(marks, hn::LoadU(tag, row), hn::Set(tag, static_cast<std::uint8_t>(1 << member)));
        }
        hn::StoreU(marks, tag, slot.marks + first + lane);
      }
    }
  }
}

// The last lanes read on into the slot's groups, and are then filled.
void share_marks(std::span<const Heap> shifts, std::span<Slot> slots) {
  const ByteTag tag;
  const Bytes last_whole = hn::Set(tag, static_cast<std::uint8_t>(kSlotHeaps - 1 - std::ranges::max(shifts)));
  for (Heap lane = 0; lane < kSlotHeaps; lane += kByteLanes) {
    const Bytes lacking = hn::VecFromMask(tag, hn::Gt(hn::Iota(tag, static_cast<std::uint8_t>(lane)), last_whole));
    for (Slot& slot : slots) {
      std::uint8_t* const own = reinterpret_cast<std::uint8_t*>(&slot) + offsetof(Slot, marks) + lane;
      Bytes marks = lacking;
      for (const Heap shift : shifts) marks = hn::Or(marks, hn::LoadU(tag, own + shift));
      hn::Store(marks, tag, own);
    }
  }
}

// Each open group moves by the number of full ones before it, one bit of that number at a time. From the lowest bit
// up, no two meet. False if some group has further to go than a byte can say.
HWY_INLINE bool close_up_lanes(std::span<Slot> slots, Heap lane, std::uint8_t* moves) {
  const ByteTag tag;
  const Bytes full = hn::Set(tag, kFullGroup);
  const auto move_of = [&](std::size_t k) { return moves + k * kByteLanes; };
  Bytes full_before = hn::Zero(tag);
  Bytes furthest = hn::Zero(tag);
  std::size_t end = 0;
  for (std::size_t k = 0; k < slots.size(); ++k) {
    const auto is_full = hn::Eq(hn::Load(tag, slots[k].marks + lane), full);
    const Bytes move = hn::IfThenZeroElse(is_full, full_before);
    hn::Store(move, tag, move_of(k));
    furthest = hn::Max(furthest, move);
    full_before = hn::SaturatedAdd(full_before, hn::IfThenElseZero(is_full, hn::Set(tag, 1)));
    end = hn::AllTrue(tag, is_full) ? end : k + 1;
  }
  for (std::size_t by = 1; by < std::min<std::size_t>(end, 256); by *= 2) {
    const Bytes bit = hn::Set(tag, static_cast<std::uint8_t>(by));
    for (std::size_t k = 0; k < end; ++k) {
      const std::size_t from = std::min(k + by, end - 1);
      const Bytes move = hn::Load(tag, move_of(k));
      const Bytes their_move = k + by < end ? hn::Load(tag, move_of(from)) : hn::Zero(tag);
      const auto leaves = hn::TestBit(move, bit);
      const auto comes = hn::TestBit(their_move, bit);
      const auto update = [&](std::uint8_t* ours, const std::uint8_t* theirs, Bytes kept) HWY_ATTR {
        hn::Store(hn::IfThenElse(comes, hn::Load(tag, theirs + lane), kept), tag, ours + lane);
      };
      Slot& slot = slots[k];
      update(slot.marks, slots[from].marks, hn::IfThenElse(leaves, full, hn::Load(tag, slot.marks + lane)));
      update(slot.group, slots[from].group, hn::Load(tag, slot.group + lane));
      update(slot.page, slots[from].page, hn::Load(tag, slot.page + lane));
      hn::Store(hn::IfThenElse(comes, their_move, hn::IfThenZeroElse(leaves, move)), tag, move_of(k));
    }
  }
  return hn::AllFalse(tag, hn::Eq(furthest, hn::Set(tag, 255)));
}

void close_up(std::span<Slot> slots) {
  thread_local AlignedVector<std::uint8_t> moves;
  moves.resize(std::max(moves.size(), slots.size() * kByteLanes));
  for (Heap lane = 0; lane < kSlotHeaps;) {
    if (close_up_lanes(slots, lane, moves.data())) lane += kByteLanes;
  }
}

int slot_lanes() { return kByteLanes; }

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

void number_slots(std::span<Slot> slots) {
  Value index = 0;
  for (Slot& slot : slots) {
    std::ranges::fill(slot.marks, 0);
    std::ranges::fill(slot.group, IndexBytes::group_of(index));
    std::ranges::fill(slot.page, IndexBytes::page_of(index));
    index += 8;
  }
}

GRUNDY_DISPATCH(void, write_index_bytes,
                (const DenseIndex& dense, std::span<const ShortValue> values, Heap first, IndexBytes bytes), dense,
                values, first, bytes)
GRUNDY_DISPATCH(void, mark_slots,
                (std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots, bool paged), terms, block,
                slots, paged)
GRUNDY_DISPATCH(void, mark_pairs, (std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots), terms,
                block, slots)
GRUNDY_DISPATCH(void, mark_grid, (std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots), terms,
                block, slots)
GRUNDY_DISPATCH(void, scatter_marks, (std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots), terms,
                block, slots)
GRUNDY_DISPATCH(void, share_marks, (std::span<const Heap> shifts, std::span<Slot> slots), shifts, slots)
GRUNDY_DISPATCH(void, close_up, (std::span<Slot> slots), slots)
GRUNDY_DISPATCH(int, slot_lanes, (), )

}  // namespace grundy
#endif
