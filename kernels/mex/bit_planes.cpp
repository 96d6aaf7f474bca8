#include "kernels/mex/bit_planes.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/bit_planes.cpp"
#include <hwy/foreach_target.h>

#include "kernels/mex/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

HWY_INLINE void slice_word(const ShortValue* values, std::uint8_t* first_slice, std::ptrdiff_t stride, int slices) {
  const ShortTag tag;
  for (int bit = 0; bit < slices; ++bit) {
    const Shorts selected = hn::Set(tag, static_cast<ShortValue>(1 << bit));
    std::uint64_t word = 0;
    for (Heap i = 0; i < 64; i += kShortLanes) {
      word |= mask_bits(tag, hn::TestBit(hn::LoadU(tag, values + i), selected)) << i;
    }
    hwy::CopyBytes<8>(&word, first_slice + bit * stride);
  }
}

void slice_values(std::span<const ShortValue> values, Heap heaps, BitRows& slices) {
  std::uint8_t* const first = slices[0];
  const std::ptrdiff_t stride = slices.stride;
  const int count = slices.count;
  Heap heap = 0;
  for (; heap + 64 <= std::ssize(values); heap += 64) slice_word(values.data() + heap, first + heap / 8, stride, count);
  for (; heap < heaps; heap += 64) {
    ShortValue last[64] = {};
    if (heap < std::ssize(values)) std::copy(values.begin() + heap, values.end(), last);
    slice_word(last, first + heap / 8, stride, count);
  }
}

// One bit of the pair, laid out as a slice.
HWY_INLINE Words slice_of(ValuePair value, int bit) {
  return hn::Set(WordTag(), (value[0] >> bit & 1) * 0x5555555555555555 | (value[1] >> bit & 1) * 0xaaaaaaaaaaaaaaaa);
}

// The positions whose value has a bit beyond the slices.
HWY_INLINE Words too_large(ValuePair value, int slices) {
  return slice_of({value[0] >> slices != 0 ? 1U : 0U, value[1] >> slices != 0 ? 1U : 0U}, 0);
}

void cut_plane(const BitRows& slices, Heap heaps, ValuePair value, std::uint8_t* plane) {
  const std::uint8_t* const first = slices[0];
  const std::ptrdiff_t stride = slices.stride;
  const int count = slices.count;
  Words wanted[16];
  for (int bit = 0; bit < count; ++bit) wanted[bit] = slice_of(value, bit);
  const Words never = too_large(value, count);
  for (std::ptrdiff_t byte = 0; byte < heaps / 8; byte += kWordsBytes) {
    Words differs = never;
    for (int bit = 0; bit < count; ++bit) {
      differs = hn::Or(differs, hn::Xor(load_words(first + bit * stride + byte), wanted[bit]));
    }
    store_words(hn::Not(differs), plane + byte);
  }
}

bool find_unwitnessed(const BitRows& slices, Heap position, ValuePair option, const BitRows& planes,
                      std::span<const std::int32_t> offsets, std::uint64_t* open) {
  constexpr int kCount = 8;
  const WordTag tag;
  Words any = hn::Zero(tag);
  for (std::ptrdiff_t byte = 0; byte < kTileHeaps / 8; byte += kCount * kWordsBytes) {
    const std::ptrdiff_t at = position / 8 + byte;
    Words needy[kCount];
    for (Words& words : needy) words = hn::Zero(tag);
    for (int bit = 0; bit < slices.count; ++bit) {
      // The highest bit that differs decides which is greater.
      const Words theirs = slice_of(option, bit);
      for (int i = 0; i < kCount; ++i) {
        const Words ours = load_words(slices[bit] + at + i * kWordsBytes);
        needy[i] = select_bits(hn::Xor(ours, theirs), ours, needy[i]);
      }
    }
    const Words never = too_large(option, slices.count);
    for (Words& words : needy) words = hn::AndNot(never, words);

    for (const std::int32_t offset : offsets) {
      const std::uint8_t* const shifted = planes[0] + (at + offset);
      for (int i = 0; i < kCount; ++i) needy[i] = hn::AndNot(load_words(shifted + i * kWordsBytes), needy[i]);
    }
    for (int i = 0; i < kCount; ++i) {
      hn::StoreU(needy[i], tag, open + (byte + i * kWordsBytes) / 8);
      any = hn::Or(any, needy[i]);
    }
  }
  return !hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag)));
}

// The compiler vectorises this for each target.
void count_matches(const std::uint8_t* HWY_RESTRICT first, const std::uint8_t* HWY_RESTRICT second, Heap size,
                   int change, std::uint16_t* HWY_RESTRICT counts) {
  const auto step = static_cast<std::uint16_t>(change);
  for (Heap i = 0; i < size; ++i) counts[i] += first[i] == second[i] ? step : 0;
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

HWY_EXPORT(slice_values);
HWY_EXPORT(cut_plane);
HWY_EXPORT(find_unwitnessed);
HWY_EXPORT(count_matches);

void slice_values(std::span<const ShortValue> values, Heap heaps, BitRows& slices) {
  HWY_DYNAMIC_DISPATCH(slice_values)(values, heaps, slices);
}

void cut_plane(const BitRows& slices, Heap heaps, ValuePair value, std::uint8_t* plane) {
  HWY_DYNAMIC_DISPATCH(cut_plane)(slices, heaps, value, plane);
}

bool find_unwitnessed(const BitRows& slices, Heap position, ValuePair option, const BitRows& planes,
                      std::span<const std::int32_t> offsets, std::uint64_t* open) {
  return HWY_DYNAMIC_DISPATCH(find_unwitnessed)(slices, position, option, planes, offsets, open);
}

void count_matches(const std::uint8_t* first, const std::uint8_t* second, Heap size, int change,
                   std::uint16_t* counts) {
  HWY_DYNAMIC_DISPATCH(count_matches)(first, second, size, change, counts);
}

}  // namespace grundy
#endif
