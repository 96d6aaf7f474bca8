#include "kernels/mex/slots/singles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/slots/singles.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

void single_out(std::span<Slot> slots, std::span<Slot> singles) {
  const ByteTag tag;
  const Bytes full = hn::Set(tag, kFullGroup);
  for (Heap lane = 0; lane < kSlotHeaps; lane += kByteLanes) {
    Bytes taken_bit = hn::Zero(tag);
    Bytes taken_group = hn::Zero(tag);
    for (Slot& single : singles) {
      Bytes marks = full;
      Bytes group = hn::Zero(tag);
      for (auto slot = slots.rbegin(); slot != slots.rend(); ++slot) {
        const Bytes its_group = hn::Load(tag, slot->group + lane);
        const Bytes its_marks =
            hn::Or(hn::Load(tag, slot->marks + lane), hn::IfThenElseZero(hn::Eq(its_group, taken_group), taken_bit));
        hn::Store(its_marks, tag, slot->marks + lane);
        const auto is_full = hn::Eq(its_marks, full);
        marks = hn::IfThenElse(is_full, marks, its_marks);
        group = hn::IfThenElse(is_full, group, its_group);
      }
      taken_bit = hn::AndNot(marks, hn::Add(marks, hn::Set(tag, 1)));
      taken_group = group;
      hn::Store(hn::Not(taken_bit), tag, single.marks + lane);
      hn::Store(group, tag, single.group + lane);
      hn::Store(hn::Zero(tag), tag, single.page + lane);
    }
  }
}

// The inner loop, for `count` singles, which are at most kSingles.
template <int kSingles>
HWY_INLINE void mark_some_singles(std::span<const SlotTerm> terms, IndexBytes block, Slot* singles,
                                  std::ptrdiff_t count) {
  if constexpr (kSingles > 1) {
    if (count < kSingles) return mark_some_singles<kSingles - 1>(terms, block, singles, count);
  }
  constexpr int kVectors = kByteLanes < kSlotHeaps && kSingles <= 3 ? 2 : 1;
  constexpr int kCount = kVectors * kSingles;
  const ByteTag tag;
  for (Heap first = 0; first < kSlotHeaps; first += kVectors * kByteLanes) {
    Bytes wanted[kCount];
    Bytes marks[kCount];
#pragma GCC unroll 16
    for (int i = 0; i < kCount; ++i) {
      const Slot& single = singles[i % kSingles];
      const Heap lane = first + i / kSingles * kByteLanes;
      marks[i] = hn::Load(tag, single.marks + lane);
      wanted[i] = hn::Or(hn::ShiftLeft<3>(hn::Load(tag, single.group + lane)), lowest_clear_bit(marks[i]));
    }
#pragma GCC unroll 2
    for (const SlotTerm& term : terms) {
#pragma GCC unroll 2
      for (int vector = 0; vector < kVectors; ++vector) {
        const Bytes source = hn::LoadU(tag, block.low + first + vector * kByteLanes + term.source);
        const Bytes option = hn::Xor(source, spread_byte(term.low));
#pragma GCC unroll 16
        for (int i = vector * kSingles; i < (vector + 1) * kSingles; ++i) {
          add_marks(marks[i], hn::VecFromMask(tag, hn::Eq(option, wanted[i])));
        }
      }
    }
#pragma GCC unroll 16
    for (int i = 0; i < kCount; ++i)
      hn::Store(marks[i], tag, singles[i % kSingles].marks + first + i / kSingles * kByteLanes);
  }
}

void mark_singles(std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> singles) {
  constexpr int kMostAtOnce = kByteLanes == 64 ? 12 : kByteLanes > 1 ? 7 : 1;  // they stay in registers
  std::ptrdiff_t done = 0;
  for (std::ptrdiff_t lots = (std::ssize(singles) + kMostAtOnce - 1) / kMostAtOnce; lots > 0; --lots) {
    const std::ptrdiff_t count = (std::ssize(singles) - done) / lots;
    mark_some_singles<kMostAtOnce>(terms, block, &singles[done], count);
    done += count;
  }
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(void, single_out, (std::span<Slot> slots, std::span<Slot> singles), slots, singles)
GRUNDY_DISPATCH(void, mark_singles, (std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> singles), terms,
                block, singles)

}  // namespace grundy
#endif
