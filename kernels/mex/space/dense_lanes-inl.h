// DenseIndex for a vector of consecutive heaps.

#if defined(GRUNDY_DENSE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GRUNDY_DENSE_LANES_INL_H
#undef GRUNDY_DENSE_LANES_INL_H
#else
#define GRUNDY_DENSE_LANES_INL_H
#endif

#include "kernels/mex/space/dense_index.h"
#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

template <class Tag = ShortTag>
class DenseLanes {
 public:
  using Vector = hn::Vec<Tag>;

  // The first lane has heap `first`, or one an even number of heaps away.
  HWY_INLINE DenseLanes(const DenseIndex& dense, Heap first)
      : bits_(hn::Set(Tag(), static_cast<std::uint16_t>(dense.mask().bits))),
        below_(hn::Set(Tag(), static_cast<std::uint16_t>(dense.bits_below_dropped()))),
        swaps_(hn::And(hn::Iota(Tag(), dense.mask().swaps_at(first) ? 0 : 1), hn::Set(Tag(), 1))) {
    if (!dense.mask().phase) swaps_ = hn::Set(Tag(), 1);
  }

  HWY_INLINE Vector index_of(Vector values) const { return select_bits(below_, values, hn::ShiftRight<1>(values)); }

  // All bits are set where a value is rare, and none where it is common.
  HWY_INLINE Vector rare(Vector values) const {
    Vector parity = hn::Xor(hn::And(values, bits_), swaps_);
    parity = hn::Xor(parity, hn::ShiftLeft<8>(parity));
    parity = hn::Xor(parity, hn::ShiftLeft<4>(parity));
    parity = hn::Xor(parity, hn::ShiftLeft<2>(parity));
    parity = hn::Xor(parity, hn::ShiftLeft<1>(parity));
    return hn::BitCast(Tag(), hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<Tag>(), parity)));
  }

  HWY_INLINE Vector common_value(Vector indices) const {
    const Vector spread = hn::Add(indices, hn::AndNot(below_, indices));
    return hn::OrAnd(spread, rare(spread), hn::Add(below_, hn::Set(Tag(), 1)));
  }

 private:
  Vector bits_;
  Vector below_;
  Vector swaps_;  // 1 where the classes do not swap
};

// Calls `visit` with a tag, its DenseLanes and a place, for vectors that cover `count` heaps from `first` on, and no
// others. Some heaps may be covered twice.
template <class Visit>
HWY_INLINE void for_each_vector(const DenseIndex& dense, Heap first, Heap count, Visit visit) {
  if (count < kShortLanes || kShortLanes == 1) {
    using One = hn::CappedTag<std::uint16_t, 1>;
    for (Heap place = 0; place < count; ++place) visit(One(), DenseLanes<One>(dense, first + place), place);
    return;
  }
  const DenseLanes<> lanes(dense, first);
  Heap place = 0;
  for (; place + kShortLanes <= count; place += kShortLanes) visit(ShortTag(), lanes, place);
  if (place < count) visit(ShortTag(), DenseLanes<>(dense, first + count - kShortLanes), count - kShortLanes);
}

// Stores each lane, which must be below 2^15, as a byte. Any from 255 on gives 255.
template <class Tag>
HWY_INLINE void store_as_bytes(hn::Vec<Tag> lanes, Tag /*tag*/, std::uint8_t* bytes) {
  const hn::Rebind<std::uint8_t, Tag> byte_tag;
  hn::StoreU(hn::DemoteTo(byte_tag, hn::BitCast(hn::RebindToSigned<Tag>(), lanes)), byte_tag, bytes);
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
