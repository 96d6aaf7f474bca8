#include "kernels/mex/slots/near_terms.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/slots/near_terms.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

// What one round of guessing did, with a bit for each lane: its guess changed, or it has no index left.
struct Guesses {
  std::uint64_t changed = 0;
  std::uint64_t lacking = 0;
};

// Writes the lowest index of each lane from `first` on.
template <class Lane>
HWY_INLINE Guesses guess_lowest(std::span<Slot> slots, Lane* block, Heap first) {
  const LaneTag<Lane> tag;
  const auto empty = hn::Set(tag, static_cast<Lane>(Slot::kEmpty));
  Guesses guesses;
  for (Heap lane = 0; lane < kSlotHeaps; lane += hn::MaxLanes(tag)) {
    auto lowest = empty;
    for (Slot& slot : slots) lowest = hn::Min(lowest, hn::Load(tag, slot.lanes<Lane>() + lane));
    const auto old = hn::LoadU(tag, block + lane);
    const auto guess = hn::IfThenElse(hn::FirstN(tag, std::max<Heap>(first - lane, 0)), old, lowest);
    hn::StoreU(guess, tag, block + lane);
    guesses.changed |= mask_bits(tag, hn::Ne(guess, old)) << lane;
    guesses.lacking |= mask_bits(tag, hn::Eq(lowest, empty)) << lane;
  }
  return guesses;
}

// All lanes guess at once, and guess again from what those guesses strike. Each round settles the lanes up to the first
// that changed.
Heap settle_lanes(std::span<const SlotTerm> terms, IndexBytes block, std::span<const Slot> slots, bool narrow,
                  Range lanes) {
  thread_local std::vector<Slot> marked;
  const auto guess = [&]() HWY_ATTR {
    return narrow ? guess_lowest(marked, block.low, lanes.first) : guess_lowest(marked, block.whole, lanes.first);
  };
  marked.assign(slots.begin(), slots.end());
  for (guess();; std::ranges::copy(slots, marked.begin())) {
    grundy::mark_slots(terms, block, marked, narrow);
    const Guesses guesses = guess();
    const Heap end = std::min(lanes.first + std::countr_zero(guesses.lacking >> lanes.first), lanes.end);
    if (std::countr_zero(guesses.changed) >= std::min(end, lanes.end - 1)) return end;
  }
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(Heap, settle_lanes,
                (std::span<const SlotTerm> terms, IndexBytes block, std::span<const Slot> slots, bool narrow,
                 Range lanes),
                terms, block, slots, narrow, lanes)

}  // namespace grundy
#endif
