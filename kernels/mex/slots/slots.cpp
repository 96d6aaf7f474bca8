#include "kernels/mex/slots/slots.h"

#include <bit>
#include <cstring>

#include "kernels/mex/slots/term_tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/slots/slots.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

constexpr std::size_t kPageGroups = 256;  // as many as a byte can number

// One index for each lane, by its page, its group on the page, and the marks of that group before it was taken.
struct alignas(kLineBytes) Places {
  std::uint8_t page[kSlotHeaps];
  std::uint8_t group[kSlotHeaps];
  std::uint8_t marks[kSlotHeaps];
  std::uint8_t bit[kSlotHeaps];  // 8 where there is none
};

// Marks the indices at `places`, and moves those on to the lowest that are then open.
HWY_INLINE void take_lowest(std::span<Group> groups, Places& places, Heap lane) {
  const ByteTag tag;
  const Bytes full = hn::Set(tag, kFullGroup);
  const Bytes taken_page = hn::Load(tag, places.page + lane);
  const Bytes taken_group = hn::Load(tag, places.group + lane);
  const Bytes taken_bit = one_bit_table().within(hn::Load(tag, places.bit + lane));
  hn::Store(full, tag, places.marks + lane);
  for (std::size_t end = groups.size(); end > 0;) {
    const std::size_t first = (end - 1) / kPageGroups * kPageGroups;
    const Bytes page = hn::Set(tag, static_cast<std::uint8_t>(first / kPageGroups));
    const Bytes bit = hn::IfThenElseZero(hn::Eq(page, taken_page), taken_bit);
    Bytes number = hn::Set(tag, static_cast<std::uint8_t>(end));
    Bytes marks = full;
    Bytes group = number;
    for (; end > first; --end) {
      std::uint8_t* const place = groups[end - 1].marks + lane;
      number = hn::Sub(number, hn::Set(tag, 1));
      const Bytes theirs = hn::Or(hn::Load(tag, place), hn::IfThenElseZero(hn::Eq(number, taken_group), bit));
      hn::Store(theirs, tag, place);
      marks = hn::IfThenElse(hn::Eq(theirs, full), marks, theirs);
      group = hn::IfThenElse(hn::Eq(theirs, full), group, number);
    }
    const auto update = [&](std::uint8_t* bytes, Bytes found) HWY_ATTR {
      hn::Store(hn::IfThenElse(hn::Eq(marks, full), hn::Load(tag, bytes + lane), found), tag, bytes + lane);
    };
    update(places.page, page);
    update(places.group, group);
    update(places.marks, marks);
  }
  hn::Store(lowest_clear_bit(hn::Load(tag, places.marks + lane)), tag, places.bit + lane);
}

// The compiler vectorises the last loop.
template <class Lane>
HWY_INLINE void fill_lanes(std::span<Group> groups, std::span<Slot> slots) {
  Places places{};
  std::ranges::fill(places.bit, 8);
  for (Slot& slot : slots) {
    for (Heap lane = 0; lane < kSlotHeaps; lane += kByteLanes) take_lowest(groups, places, lane);
    Lane* const indices = slot.lanes<Lane>();
    for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
      const Lane index = 8 * (kPageGroups * places.page[lane] + places.group[lane]) + places.bit[lane];
      indices[lane] = index | (places.bit[lane] == 8 ? static_cast<Lane>(Slot::kEmpty) : Lane{0});
    }
  }
}

void fill_slots(std::span<Group> groups, std::span<Slot> slots, bool narrow) {
  narrow ? fill_lanes<std::uint8_t>(groups, slots) : fill_lanes<ShortValue>(groups, slots);
}

// One vector of a slot. Trying an option on it takes two instructions: a compare and an OR, or with AVX-512, whose
// compares give no vector, a xor and a minimum.
template <class Lane>
class Wanted {
 public:
  using Vector = hn::Vec<LaneTag<Lane>>;

  // An implicit constructor would not be compiled for the target, and NEON's vectors need that.
  HWY_INLINE Wanted() {}

  HWY_INLINE void load(const Lane* lanes) {
    indices_ = hn::Load(kTag, lanes);
    nearest_ = hn::Set(kTag, 1);
  }

  HWY_INLINE void strike(Vector option) {
    if constexpr (kByteLanes == 64) {
      nearest_ = hn::Min(nearest_, hn::Xor(option, indices_));
    } else {
      add_bits(indices_, hn::VecFromMask(kTag, hn::Eq(option, indices_)));
    }
  }

  HWY_INLINE void store(Lane* lanes) const {
    hn::Store(hn::Or(indices_, hn::VecFromMask(kTag, hn::Eq(nearest_, hn::Zero(kTag)))), kTag, lanes);
  }

 private:
  static constexpr LaneTag<Lane> kTag{};

  Vector indices_;
  Vector nearest_;  // the least xor of the index and an option
};

constexpr int kMostInRegisters = kByteLanes > 1 ? 12 : 1;

// The inner loop, for `count` slots, which are at most kSlots. Few slots take several vectors of heaps at once.
template <class Lane, int kSlots>
HWY_INLINE void mark_some(std::span<const SlotTerm> terms, const Lane* block, Slot* slots, std::ptrdiff_t count) {
  if constexpr (kSlots > 1) {
    if (count < kSlots) return mark_some<Lane, kSlots - 1>(terms, block, slots, count);
  }
  const LaneTag<Lane> tag;
  constexpr int kLanes = hn::MaxLanes(tag);
  constexpr int kVectors = std::min<int>(kSlotHeaps / kLanes, std::bit_floor<unsigned>(kMostInRegisters / kSlots));
  constexpr int kCount = kVectors * kSlots;
  for (Heap first = 0; first < kSlotHeaps; first += kVectors * kLanes) {
    const auto place = [&](int i) { return slots[i % kSlots].template lanes<Lane>() + first + i / kSlots * kLanes; };
    Wanted<Lane> wanted[kCount];
#pragma GCC unroll 16
    for (int i = 0; i < kCount; ++i) wanted[i].load(place(i));
    for (const SlotTerm& term : terms) {
      const auto index = spread_lanes(tag, sizeof(Lane) == 1 ? term.low : term.whole);
#pragma GCC unroll 4
      for (int vector = 0; vector < kVectors; ++vector) {
        const auto option = hn::Xor(hn::LoadU(tag, block + first + vector * kLanes + term.source), index);
#pragma GCC unroll 16
        for (int i = vector * kSlots; i < (vector + 1) * kSlots; ++i) wanted[i].strike(option);
      }
    }
#pragma GCC unroll 16
    for (int i = 0; i < kCount; ++i) wanted[i].store(place(i));
  }
}

template <class Lane>
HWY_NOINLINE void mark_all(std::span<const SlotTerm> terms, const Lane* block, std::span<Slot> slots) {
  const auto mark = [&](auto tile, std::size_t first, std::ptrdiff_t count)
                        HWY_ATTR { mark_some<Lane, kMostInRegisters>(tile, block, &slots[first], count); };
  in_tiles<kMostInRegisters>(terms, std::ssize(slots), mark);
}

void mark_slots(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots, bool narrow) {
  narrow ? mark_all(terms, block.low, slots) : mark_all(terms, block.whole, slots);
}

void shift_slots(std::span<const Slot> slots, std::span<const Heap> shifts, std::span<Slot> copies, bool narrow) {
  auto* copy = reinterpret_cast<std::uint8_t*>(copies.data());
  for (const Slot& slot : slots) {
    // The shifts fall to 0, so what runs over into the next copy fills lanes that nothing reads.
    for (const Heap shift : shifts) {
      std::memcpy(copy + (narrow ? shift : 2 * shift), &slot, sizeof slot);
      copy += sizeof slot;
    }
  }
}

void join_slots(std::span<const Slot> copies, std::span<const Heap> shifts, std::span<Slot> slots, bool narrow) {
  const ByteTag tag;
  const auto* copy = reinterpret_cast<const std::uint8_t*>(copies.data());
  for (Slot& slot : slots) {
    for (const Heap shift : shifts) {
      for (std::size_t at = 0; at < sizeof slot; at += kByteLanes) {
        std::uint8_t* const ours = slot.lanes<std::uint8_t>() + at;
        hn::Store(hn::Or(hn::Load(tag, ours), hn::LoadU(tag, copy + (narrow ? shift : 2 * shift) + at)), tag, ours);
      }
      copy += sizeof slot;
    }
  }
}

template <class Lane>
HWY_INLINE void sort_lanes(std::span<Slot> slots, std::size_t count) {
  const LaneTag<Lane> tag;
  for (std::size_t k = 0; k < std::min(count, slots.size()); ++k) {
    for (Heap lane = 0; lane < kSlotHeaps; lane += hn::MaxLanes(tag)) {
      auto lowest = hn::Load(tag, slots[k].lanes<Lane>() + lane);
      for (Slot& later : slots.subspan(k + 1)) {
        const auto theirs = hn::Load(tag, later.lanes<Lane>() + lane);
        hn::Store(hn::Max(lowest, theirs), tag, later.lanes<Lane>() + lane);
        lowest = hn::Min(lowest, theirs);
      }
      hn::Store(lowest, tag, slots[k].lanes<Lane>() + lane);
    }
  }
}

void sort_slots(std::span<Slot> slots, std::size_t count, bool narrow) {
  narrow ? sort_lanes<std::uint8_t>(slots, count) : sort_lanes<ShortValue>(slots, count);
}

int slot_lanes() { return kByteLanes; }

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(void, fill_slots, (std::span<Group> groups, std::span<Slot> slots, bool narrow), groups, slots, narrow)
GRUNDY_DISPATCH(void, mark_slots,
                (std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots, bool narrow), terms, block,
                slots, narrow)
GRUNDY_DISPATCH(void, shift_slots,
                (std::span<const Slot> slots, std::span<const Heap> shifts, std::span<Slot> copies, bool narrow), slots,
                shifts, copies, narrow)
GRUNDY_DISPATCH(void, join_slots,
                (std::span<const Slot> copies, std::span<const Heap> shifts, std::span<Slot> slots, bool narrow),
                copies, shifts, slots, narrow)
GRUNDY_DISPATCH(void, sort_slots, (std::span<Slot> slots, std::size_t count, bool narrow), slots, count, narrow)
GRUNDY_DISPATCH(int, slot_lanes, (), )

}  // namespace grundy
#endif
