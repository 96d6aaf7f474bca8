#include "kernels/mex/propose/byte_planes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/propose/byte_planes.cpp"
#include <hwy/foreach_target.h>

#include "kernels/mex/space/dense_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

// Within each byte, swaps the bits b and b xor kBit.
template <int kBit, int kCount>
HWY_INLINE void swap_bits(Words (&sums)[kCount]) {
  constexpr std::uint64_t kLower = (kBit == 1 ? 0x55 : kBit == 2 ? 0x33 : 0x0f) * 0x0101010101010101;
  const Words lower = hn::Set(WordTag(), kLower);
  for (Words& sum : sums) sum = select_bits(lower, hn::ShiftRight<kBit>(sum), hn::ShiftLeft<kBit>(sum));
}

// The inner loop: ORs into `sums` what one group of terms reaches from kCount vectors. The vectors lie in rows of
// kInRow, and the rows `stride` bytes apart. Where all the vectors lie in one row, the next row is prefetched.
template <int kInRow, int kCount>
HWY_INLINE void sum_plane_group(const TermTable& terms, const TermTable::PlaneGroup& plane_group,
                                const std::uint8_t* source, std::ptrdiff_t stride, Words (&sums)[kCount]) {
  for (Words& sum : sums) sum = hn::Zero(WordTag());
  const std::int32_t* offset = terms.offsets.data() + plane_group.first_offset;
  for (std::uint32_t number = plane_group.first_group; number < plane_group.end_group; ++number) {
    const TermTable::IndexGroup group = terms.index_groups[number];
    const std::int32_t* const end = terms.offsets.data() + group.end;
    do {
      const std::uint8_t* const bytes = source + *offset;
      if constexpr (kInRow > 2) __builtin_prefetch(bytes + stride, 0, 2);
      for (int i = 0; i < kCount; ++i)
        add_bits(sums[i], load_words(bytes + i / kInRow * stride + i % kInRow * kWordsBytes));
    } while (++offset != end);
    if (group.permute & 1) swap_bits<1>(sums);
    if (group.permute & 2) swap_bits<2>(sums);
    if (group.permute & 4) swap_bits<4>(sums);
  }
}

HWY_INLINE void or_into(Words words, std::uint8_t* bytes) { store_words(hn::Or(words, load_words(bytes)), bytes); }

void mark_block(const TermTable& terms, PlaneRows planes, PlaneRows marks, int first_mark, int end_mark) {
  // The end of each group costs a mispredicted branch, so one pass covers as many vectors as there are registers.
  constexpr int kCount = std::min<int>(kPlaneHeaps / kWordsBytes, kWordsBytes > 8 ? 16 : 8);
  for (int plane = 0; plane < planes.count; ++plane) {
    const std::ptrdiff_t to_next = planes[(plane + 1) % planes.count] - planes[plane];
    for (const TermTable::PlaneGroup& plane_group : terms.plane_groups) {
      const int target = plane ^ plane_group.plane_xor;
      if (target < first_mark || target >= end_mark) continue;
      for (Heap heap = 0; heap < kPlaneHeaps; heap += kCount * kWordsBytes) {
        Words sums[kCount];
        sum_plane_group<kCount>(terms, plane_group, planes[plane] + heap, to_next, sums);
        for (int i = 0; i < kCount; ++i) or_into(sums[i], marks[target] + heap + i * kWordsBytes);
      }
    }
  }
}

// Marks one step from the source planes that start at `first`: `count` of them, or kPlanes if that is fewer.
template <int kPlanes>
HWY_INLINE void mark_step_from(int first, int count, const TermTable& terms, PlaneRows planes, PlaneRows marks) {
  if constexpr (kPlanes > 1) {
    if (count < kPlanes) return mark_step_from<kPlanes - 1>(first, count, terms, planes, marks);
  }
  constexpr int kInRow = std::min<int>(kStepHeaps / kWordsBytes, 2);
  for (const TermTable::PlaneGroup& plane_group : terms.plane_groups) {
    for (Heap heap = 0; heap < kStepHeaps; heap += kInRow * kWordsBytes) {
      Words sums[kPlanes * kInRow];
      sum_plane_group<kInRow>(terms, plane_group, planes[first] + heap, planes.stride, sums);
#pragma GCC unroll 16
      for (int i = 0; i < kPlanes * kInRow; ++i) {
        const int target = (first + i / kInRow) ^ plane_group.plane_xor;
        if (target < marks.count) or_into(sums[i], marks[target] + heap + i % kInRow * kWordsBytes);
      }
    }
  }
}

void mark_step(const TermTable& terms, PlaneRows planes, PlaneRows marks) {
  constexpr int kMostAtOnce = 6;  // their sums fit in sixteen registers
  int first = 0;
  for (int lots = (planes.count + kMostAtOnce - 1) / kMostAtOnce; lots > 0; --lots) {
    const int count = lots == 1 ? planes.count - first : (planes.count - first) / lots;
    mark_step_from<kMostAtOnce>(first, count, terms, planes, marks);
    first += count;
  }
}

template <bool kKeep>
HWY_INLINE void spread_indices(const std::uint8_t* indices, Heap count, PlaneRows rows, int first, int end) {
  assert(count % kStepHeaps == 0 && end <= rows.count);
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

void clear_block(PlaneRows rows) {
  for (int plane = 0; plane < rows.count; ++plane) {
#pragma GCC unroll 64  // as a loop it would become a string instruction, which is slow to start
    for (Heap heap = 0; heap < kPlaneHeaps; heap += kWordsBytes) store_words(hn::Zero(WordTag()), rows[plane] + heap);
  }
}

void index_values(const DenseIndex& dense, const ShortValue* values, ShortValue other, Heap first, Heap count,
                  std::uint8_t* indices) {
  for_each_vector(dense, first, count, [=](auto tag, const auto& lanes, Heap place) HWY_ATTR {
    const auto options = hn::Xor(hn::LoadU(tag, values + place), hn::Set(tag, other));
    store_as_bytes(hn::OrAnd(lanes.index_of(options), lanes.rare(options), hn::Set(tag, kNoIndex)), tag,
                   indices + place);
  });
}

int heaps_per_load() { return kWordsBytes; }

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(void, mark_block,
                (const TermTable& terms, PlaneRows planes, PlaneRows marks, int first_mark, int end_mark), terms,
                planes, marks, first_mark, end_mark)
GRUNDY_DISPATCH(void, mark_step, (const TermTable& terms, PlaneRows planes, PlaneRows marks), terms, planes, marks)
GRUNDY_DISPATCH(void, write_planes, (const std::uint8_t* indices, Heap count, PlaneRows planes), indices, count, planes)
GRUNDY_DISPATCH(void, mark_indices,
                (const std::uint8_t* indices, Heap count, PlaneRows marks, int first_mark, int end_mark), indices,
                count, marks, first_mark, end_mark)
GRUNDY_DISPATCH(void, merge_marks, (PlaneRows from, Heap count, PlaneRows into), from, count, into)
GRUNDY_DISPATCH(void, index_values,
                (const DenseIndex& dense, const ShortValue* values, ShortValue other, Heap first, Heap count,
                 std::uint8_t* indices),
                dense, values, other, first, count, indices)
GRUNDY_DISPATCH(void, clear_block, (PlaneRows rows), rows)
GRUNDY_DISPATCH(int, heaps_per_load, (), )

}  // namespace grundy
#endif
