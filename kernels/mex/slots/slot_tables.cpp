#include "kernels/mex/slots/slot_tables.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/slots/slot_tables.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

void look_up_slots(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots, Value /*indices*/) {
  grundy::mark_slots(terms, block, slots, false);
}

#else

// Lookups and interleaving work within each piece of 16 bytes. A piece of sources has eight heaps, and once it is
// turned, one heap with 16 terms. So a turned vector has heaps that lie eight apart.
constexpr int kPieceBytes = 16;
constexpr int kPieceHeaps = 8;
constexpr int kVectorsInBlock = kSlotHeaps * kPieceBytes / kByteLanes;
constexpr int kTurnsInTile = 6;  // of 16 terms each, whose sources stay in L1

template <int kNibbles>
struct Nibbles {
  alignas(kByteLanes) std::uint8_t bytes[kNibbles][kByteLanes];
};

// For eight slots of the heaps of one turned vector.
template <int kNibbles>
struct Tables : Nibbles<kNibbles> {
  alignas(kByteLanes) std::uint8_t struck[kByteLanes];
};

HWY_INLINE Heap vector_of(Heap lane) { return lane / kShortLanes * kPieceHeaps + lane % kPieceHeaps; }

// Makes a block's tables for up to eight slots. An empty lane may pass for some index, and is no emptier if that is
// struck.
template <int kNibbles>
HWY_INLINE void enter_slots(std::span<const Slot> slots, Tables<kNibbles>* tables) {
  const ByteTag tag;
  const Bytes places = hn::And(hn::Iota(tag, 0), hn::Set(tag, 15));
  for (Heap lane = 0; lane < kSlotHeaps; lane += kShortLanes, tables += kPieceHeaps) {
    for (int nibble = 0; nibble < kNibbles; ++nibble) {
      Bytes entries[kPieceHeaps];
      for (Bytes& each : entries) each = hn::Zero(tag);
      for (auto slot = slots.rbegin(); slot != slots.rend(); ++slot) {
        const Shorts shifted = hn::ShiftRightSame(hn::Load(ShortTag(), slot->whole + lane), 4 * nibble);
        const Bytes nibbles = hn::And(hn::BitCast(tag, shifted), hn::Set(tag, 15));
#pragma GCC unroll 8
        for (int heap = 0; heap < kPieceHeaps; ++heap) {
          const auto ours = hn::Eq(hn::TableLookupBytes(nibbles, hn::Set(tag, 2 * heap)), places);
          entries[heap] = hn::Sub(hn::Add(entries[heap], entries[heap]), hn::VecFromMask(tag, ours));
        }
      }
      for (int heap = 0; heap < kPieceHeaps; ++heap) hn::Store(entries[heap], tag, tables[heap].bytes[nibble]);
    }
    for (int heap = 0; heap < kPieceHeaps; ++heap) hn::Store(hn::Zero(tag), tag, tables[heap].struck);
  }
}

// The compiler vectorises the last loop.
template <int kNibbles>
HWY_INLINE void empty_struck(std::span<Slot> slots, const Tables<kNibbles>* tables) {
  ShortValue struck[kSlotHeaps];
  for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
    std::uint64_t words[2];
    std::memcpy(words, tables[vector_of(lane)].struck + lane % kShortLanes / kPieceHeaps * kPieceBytes, sizeof words);
    std::uint64_t any = words[0] | words[1];
    for (const int half : {32, 16, 8}) any |= any >> half;
    struck[lane] = static_cast<ShortValue>(any);
  }
  for (Slot& slot : slots) {
    for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
      slot.whole[lane] |= (struck[lane] & 1) * Slot::kEmpty;
      struck[lane] >>= 1;
    }
  }
}

// Gives each heap of a piece its options by eight terms: first their low bytes, and then their high ones.
HWY_INLINE void turn_eight(const SlotTerm* terms, const ShortValue* block, Bytes (&turned)[kPieceHeaps]) {
  const ByteTag tag;
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) {
    const Shorts sources = hn::LoadU(ShortTag(), block + terms[i].source);
    turned[i] = hn::BitCast(tag, hn::Xor(sources, spread_lanes(ShortTag(), terms[i].whole)));
  }
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
    Bytes next[8];
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      next[2 * i] = hn::InterleaveLower(tag, turned[i], turned[i + 4]);
      next[2 * i + 1] = hn::InterleaveUpper(tag, turned[i], turned[i + 4]);
    }
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) turned[i] = next[i];
  }
}

// With three nibbles, an option that has a fourth gets a third that is negative.
template <int kNibbles>
HWY_INLINE void cut_options(Bytes some, Bytes others, Nibbles<kNibbles>& nibbles) {
  const ByteTag tag;
  const auto put = [&](int nibble, Bytes bytes) HWY_ATTR { hn::Store(bytes, tag, nibbles.bytes[nibble]); };
  const Words one = hn::BitCast(WordTag(), some);
  const Words other = hn::BitCast(WordTag(), others);
  const Bytes low = hn::BitCast(tag, hn::InterleaveLower(WordTag(), one, other));
  const Bytes high = hn::BitCast(tag, hn::InterleaveUpper(WordTag(), one, other));
  put(0, hn::And(low, hn::Set(tag, 15)));
  put(1, hn::ShiftRight<4>(low));
  put(2, kNibbles == 3 ? negative_past_nibble(high) : hn::And(high, hn::Set(tag, 15)));
  if constexpr (kNibbles == 4) put(3, hn::ShiftRight<4>(high));
}

template <int kNibbles>
HWY_INLINE void look_up(const Nibbles<kNibbles> (&options)[kTurnsInTile], Tables<kNibbles>& tables) {
  const ByteTag tag;
  Bytes entries[kNibbles];
  for (int nibble = 0; nibble < kNibbles; ++nibble) entries[nibble] = hn::Load(tag, tables.bytes[nibble]);
  Bytes struck = hn::Load(tag, tables.struck);
#pragma GCC unroll 8
  for (const Nibbles<kNibbles>& option : options) {
    const auto slots_by = [&](int nibble) HWY_ATTR {
      return hn::TableLookupBytesOr0(entries[nibble], hn::Load(tag, option.bytes[nibble]));
    };
    Bytes slots = slots_by(0);
    for (int nibble = 1; nibble < kNibbles - 1; ++nibble) slots = hn::And(slots, slots_by(nibble));
    add_common_bits(struck, slots, slots_by(kNibbles - 1));
  }
  hn::Store(struck, tag, tables.struck);
}

template <int kNibbles>
HWY_INLINE void look_up_tile(const SlotTerm* terms, const ShortValue* block, std::span<Tables<kNibbles> > tables) {
  for (Heap lane = 0; lane < kSlotHeaps; lane += kShortLanes) {
    Nibbles<kNibbles> options[kPieceHeaps][kTurnsInTile];
    for (int turn = 0; turn < kTurnsInTile; ++turn) {
      Bytes halves[2][kPieceHeaps];
      turn_eight(terms + kPieceBytes * turn, block + lane, halves[0]);
      turn_eight(terms + kPieceBytes * turn + 8, block + lane, halves[1]);
#pragma GCC unroll 8
      for (int heap = 0; heap < kPieceHeaps; ++heap) cut_options(halves[0][heap], halves[1][heap], options[heap][turn]);
    }
    for (int heap = 0; heap < kPieceHeaps; ++heap) {
      for (std::size_t i = vector_of(lane + heap); i < tables.size(); i += kVectorsInBlock)
        look_up(options[heap], tables[i]);
    }
  }
}

template <int kNibbles>
HWY_NOINLINE void look_up_all(std::span<const SlotTerm> terms, const ShortValue* block, std::span<Slot> slots) {
  const std::size_t lots = (slots.size() + kSlotsInTable - 1) / kSlotsInTable;
  thread_local std::vector<Tables<kNibbles> > storage;
  storage.resize(std::max(storage.size(), kVectorsInBlock * lots));
  const std::span tables(storage.data(), kVectorsInBlock * lots);
  const auto lot = [&](std::size_t number) {
    return slots.subspan(number * kSlotsInTable, std::min(kSlotsInTable, slots.size() - number * kSlotsInTable));
  };
  for (std::size_t number = 0; number < lots; ++number) enter_slots(lot(number), &tables[kVectorsInBlock * number]);

  constexpr std::size_t kTileTerms = kPieceBytes * kTurnsInTile;
  for (std::vector<SlotTerm> padded; !terms.empty(); terms = terms.subspan(kTileTerms)) {
    if (terms.size() < kTileTerms) {
      padded.assign(kTileTerms, terms.back());
      std::ranges::copy(terms, padded.begin());
      terms = padded;
    }
    look_up_tile(terms.data(), block, tables);
  }

  for (std::size_t number = 0; number < lots; ++number) empty_struck(lot(number), &tables[kVectorsInBlock * number]);
}

void look_up_slots(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots, Value indices) {
  indices <= 1 << 12 ? look_up_all<3>(terms, block.whole, slots) : look_up_all<4>(terms, block.whole, slots);
}

#endif

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(void, look_up_slots,
                (std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots, Value indices), terms, block,
                slots, indices)

}  // namespace grundy
#endif
