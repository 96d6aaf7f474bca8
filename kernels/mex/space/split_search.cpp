#include "kernels/mex/space/split_search.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/space/split_search.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/algo/find-inl.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

Heap find_split(const ShortValue* small, const ShortValue* large, Heap count, ShortValue option) {
  constexpr Heap kStride = 4 * kShortLanes;
  const ShortTag tag;
  const Shorts wanted = hn::Set(tag, option);
  Heap i = 0;
  for (; i + kStride <= count; i += kStride) {
    Shorts least = hn::Set(tag, 1);
    for (Heap j = i; j < i + kStride; j += kShortLanes) {
      const Shorts larger = hn::Reverse(tag, hn::LoadU(tag, large - j - (kShortLanes - 1)));
      least = hn::Min(least, hn::Xor3(hn::LoadU(tag, small + j), larger, wanted));
    }
    if (!hn::AllFalse(tag, hn::Eq(least, hn::Zero(tag)))) break;
  }
  while (i < count && (small[i] ^ large[-i]) != option) ++i;
  return i;
}

Heap find_byte_split(const std::uint8_t* small, const std::uint8_t* large, Heap count, std::uint8_t option) {
  assert(count % kByteSplits == 0);
  constexpr Heap kStride = 4 * kByteLanes;
  const ByteTag tag;
  const Bytes wanted = hn::Set(tag, option);
  for (Heap i = 0; i < count; i += kStride) {
    Bytes differences[4];
    for (int j = 0; j < 4; ++j) {
      const Heap last = i + (j + 1) * kByteLanes - 1;
      differences[j] = hn::Xor3(hn::LoadU(tag, small - last), hn::LoadU(tag, large - last), wanted);
    }
    const Bytes least = hn::Min(hn::Min(differences[0], differences[1]), hn::Min(differences[2], differences[3]));
    const std::uint64_t lanes = mask_bits(tag, hn::Eq(least, hn::Zero(tag)));
    if (lanes == 0) continue;

    // Without a branch: which of the four vectors has the match in that lane.
    const Heap in_first = i + kByteLanes - 1 - std::countr_zero(lanes);
    unsigned vectors = 0;
    for (int j = 0; j < 4; ++j) {
      const Heap split = in_first + j * kByteLanes;
      vectors |= static_cast<unsigned>((small[-split] ^ large[-split]) == option) << j;
    }
    return in_first + std::countr_zero(vectors) * kByteLanes;
  }
  return count;
}

Heap find_value(const ShortValue* values, Heap count, ShortValue value) {
  return static_cast<Heap>(hn::Find(ShortTag(), value, values, count));
}

// The compiler vectorises these two for each target.
void copy_low_bytes(const ShortValue* HWY_RESTRICT values, Heap count, std::uint8_t* HWY_RESTRICT bytes) {
  for (Heap i = 0; i < count; ++i) bytes[i] = static_cast<std::uint8_t>(values[i]);
}

ShortValue largest_of(const ShortValue* values, Heap count) {
  ShortValue largest = 0;
  for (Heap i = 0; i < count; ++i) largest = values[i] > largest ? values[i] : largest;
  return largest;
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(Heap, find_split, (const ShortValue* small, const ShortValue* large, Heap count, ShortValue option),
                small, large, count, option)
GRUNDY_DISPATCH(Heap, find_byte_split,
                (const std::uint8_t* small, const std::uint8_t* large, Heap count, std::uint8_t option), small, large,
                count, option)
GRUNDY_DISPATCH(void, copy_low_bytes, (const ShortValue* values, Heap count, std::uint8_t* bytes), values, count, bytes)
GRUNDY_DISPATCH(Heap, find_value, (const ShortValue* values, Heap count, ShortValue value), values, count, value)
GRUNDY_DISPATCH(ShortValue, largest_of, (const ShortValue* values, Heap count), values, count)

}  // namespace grundy
#endif
