#include "kernels/mex/byte_planes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/byte_planes.cpp"
#include <hwy/foreach_target.h>

#include "kernels/mex/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

// Within each byte, swaps the bits b and b xor kBit.
template <int kBit, int kCount>
HWY_INLINE void swap_bits(Words (&sums)[kCount]) {
  constexpr std::uint64_t kLower = (kBit == 1 ? 0x55 : kBit == 2 ? 0x33 : 0x0f) * 0x0101010101010101;
  const Words lower = hn::Set(WordTag(), kLower);
  for (Words& sum : sums) sum = select_bits(lower, hn::ShiftRight<kBit>(sum), hn::ShiftLeft<kBit>(sum));
}

// The inner loop: what one bundle reaches from kCount vectors that lie `gap` bytes apart.
template <int kCount>
HWY_INLINE void sum_bundle(const TermTable& terms, const TermTable::Bundle& bundle, const std::uint8_t* source,
                           std::ptrdiff_t gap, Words (&sums)[kCount]) {
  for (Words& sum : sums) sum = hn::Zero(WordTag());
  const std::int32_t* offset = terms.offsets.data() + bundle.first_offset;
  for (std::uint32_t number = bundle.first_run; number < bundle.end_run; ++number) {
    const TermTable::Run run = terms.runs[number];
    const std::int32_t* const end = terms.offsets.data() + run.end;
    do {
      const std::uint8_t* const shifted = source + *offset;
      for (int i = 0; i < kCount; ++i) sums[i] = hn::Or(sums[i], load_words(shifted + i * gap));
    } while (++offset != end);
    if (run.permute & 1) swap_bits<1>(sums);
    if (run.permute & 2) swap_bits<2>(sums);
    if (run.permute & 4) swap_bits<4>(sums);
  }
}

HWY_INLINE void or_into(Words words, std::uint8_t* bytes) { store_words(hn::Or(words, load_words(bytes)), bytes); }

void mark_block(const TermTable& terms, PlaneRows planes, PlaneRows marks, int first_mark, int end_mark) {
  constexpr int kCount = 8;
  for (int plane = 0; plane < planes.count; ++plane) {
    for (const TermTable::Bundle& bundle : terms.bundles) {
      const int target = plane ^ bundle.plane_xor;
      if (target < first_mark || target >= end_mark) continue;
      for (Heap heap = 0; heap < kPlaneHeaps; heap += kCount * kWordsBytes) {
        Words sums[kCount];
        sum_bundle(terms, bundle, planes[plane] + heap, kWordsBytes, sums);
        for (int i = 0; i < kCount; ++i) or_into(sums[i], marks[target] + heap + i * kWordsBytes);
      }
    }
  }
}

// Takes kCount planes at a time from `plane` on, and the rest in smaller lots.
template <int kCount>
HWY_INLINE void mark_step_from(int plane, const TermTable& terms, PlaneRows planes, PlaneRows marks) {
  for (; plane + kCount <= planes.count; plane += kCount) {
    for (const TermTable::Bundle& bundle : terms.bundles) {
      if (((plane ^ bundle.plane_xor) & -kCount) >= marks.count) continue;
      for (Heap heap = 0; heap < kStepHeaps; heap += kWordsBytes) {
        Words sums[kCount];
        sum_bundle(terms, bundle, planes[plane] + heap, planes.stride, sums);
        for (int i = 0; i < kCount; ++i) {
          const int target = (plane + i) ^ bundle.plane_xor;
          if (target < marks.count) or_into(sums[i], marks[target] + heap);
        }
      }
    }
  }
  if constexpr (kCount > 1) mark_step_from<kCount / 2>(plane, terms, planes, marks);
}

void mark_step(const TermTable& terms, PlaneRows planes, PlaneRows marks) {
  mark_step_from<8>(0, terms, planes, marks);
}

template <bool kKeep>
HWY_INLINE void spread_indices(const std::uint8_t* indices, Heap count, PlaneRows rows, int first, int end) {
  const ByteTag tag;
  const NibbleTable one_bit = one_bit_table();
  for (int plane = first; plane < end; ++plane) {
    const Bytes lowest = hn::Set(tag, static_cast<std::uint8_t>(8 * plane));
    std::uint8_t* const row = rows[plane];
    for (Heap heap = 0; heap < count; heap += kByteLanes) {
      const Bytes bits = one_bit[hn::Xor(hn::LoadU(tag, indices + heap), lowest)];
      hn::StoreU(kKeep ? hn::Or(bits, hn::LoadU(tag, row + heap)) : bits, tag, row + heap);
    }
  }
}

void write_planes(const std::uint8_t* indices, Heap count, PlaneRows planes) {
  spread_indices<false>(indices, count, planes, 0, planes.count);
}

void mark_indices(const std::uint8_t* indices, Heap count, PlaneRows marks, int first_mark, int end_mark) {
  spread_indices<true>(indices, count, marks, first_mark, end_mark);
}

void merge_marks(PlaneRows from, Heap count, PlaneRows into) {
  for (int plane = 0; plane < from.count; ++plane) {
    for (Heap heap = 0; heap < count; heap += kWordsBytes) or_into(load_words(from[plane] + heap), into[plane] + heap);
  }
}

void index_values(const DenseIndex& dense, const ShortValue* values, ShortValue other, Heap first, Heap count,
                  std::uint8_t* indices) {
  const ShortTag tag;
  const hn::RebindToSigned<ShortTag> signed_tag;
  const hn::Rebind<std::uint8_t, ShortTag> byte_tag;
  const Mask mask = dense.mask();
  const Shorts mask_bits = hn::Set(tag, static_cast<ShortValue>(mask.bits));
  const Shorts below = hn::Set(tag, static_cast<ShortValue>(dense.bits_below_dropped()));
  const Shorts swaps = hn::Set(tag, mask.phase ? 1 : 0);
  Shorts heaps = hn::Iota(tag, mask.swaps_at(first) ? 1 : 0);
  for (Heap i = 0; i < count; i += kShortLanes) {
    const Shorts value = hn::Xor(hn::LoadU(tag, values + i), hn::Set(tag, other));
    Shorts parity = hn::Xor(hn::And(value, mask_bits), hn::And(heaps, swaps));
    parity = hn::Xor(parity, hn::ShiftRight<8>(parity));
    parity = hn::Xor(parity, hn::ShiftRight<4>(parity));
    parity = hn::Xor(parity, hn::ShiftRight<2>(parity));
    parity = hn::Xor(parity, hn::ShiftRight<1>(parity));
    const Shorts index =
        hn::IfThenElse(hn::TestBit(parity, hn::Set(tag, 1)), select_bits(below, value, hn::ShiftRight<1>(value)),
                       hn::Set(tag, kNoIndex));
    hn::StoreU(hn::DemoteTo(byte_tag, hn::BitCast(signed_tag, index)), byte_tag, indices + i);  // saturates
    heaps = hn::Add(heaps, hn::Set(tag, kShortLanes));
  }
}

int heaps_per_load() { return kWordsBytes; }

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

HWY_EXPORT(mark_block);
HWY_EXPORT(mark_step);
HWY_EXPORT(write_planes);
HWY_EXPORT(mark_indices);
HWY_EXPORT(merge_marks);
HWY_EXPORT(index_values);
HWY_EXPORT(heaps_per_load);

void mark_block(const TermTable& terms, PlaneRows planes, PlaneRows marks, int first_mark, int end_mark) {
  HWY_DYNAMIC_DISPATCH(mark_block)(terms, planes, marks, first_mark, end_mark);
}

void mark_step(const TermTable& terms, PlaneRows planes, PlaneRows marks) {
  HWY_DYNAMIC_DISPATCH(mark_step)(terms, planes, marks);
}

void write_planes(const std::uint8_t* indices, Heap count, PlaneRows planes) {
  HWY_DYNAMIC_DISPATCH(write_planes)(indices, count, planes);
}

void mark_indices(const std::uint8_t* indices, Heap count, PlaneRows marks, int first_mark, int end_mark) {
  HWY_DYNAMIC_DISPATCH(mark_indices)(indices, count, marks, first_mark, end_mark);
}

void merge_marks(PlaneRows from, Heap count, PlaneRows into) { HWY_DYNAMIC_DISPATCH(merge_marks)(from, count, into); }

void index_values(const DenseIndex& dense, const ShortValue* values, ShortValue other, Heap first, Heap count,
                  std::uint8_t* indices) {
  HWY_DYNAMIC_DISPATCH(index_values)(dense, values, other, first, count, indices);
}

int heaps_per_load() { return HWY_DYNAMIC_DISPATCH(heaps_per_load)(); }

}  // namespace grundy
#endif
