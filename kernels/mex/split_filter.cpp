#include "kernels/mex/split_filter.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/split_filter.cpp"
#include <hwy/foreach_target.h>

#include "kernels/mex/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

void strike_splits(const SplitBytes& bytes, const ShortValue* values, Heap rest, Heap from, Heap to, Value band,
                   BandSet& wanted) {
  constexpr int kCount = 4;
  constexpr Heap kStride = kCount * kByteLanes;
  const ByteTag tag;
  const NibbleTable one_bit = one_bit_table();
  const Bytes byte_band = hn::Set(tag, SplitBytes::byte_selector(band * kBandValues));
  const Bytes bit_band = hn::Set(tag, SplitBytes::bit_selector(band * kBandValues));
  const std::uint8_t* const small[2] = {bytes.reversed[0].data() + bytes.mirror,
                                        bytes.reversed[1].data() + bytes.mirror};
  const std::uint8_t* const large[2] = {bytes.forward[0].data() + SplitBytes::kPadding + rest + 1,
                                        bytes.forward[1].data() + SplitBytes::kPadding + rest + 1};

  alignas(16) BandSet left = wanted;
  NibbleTable table(reinterpret_cast<const std::uint8_t*>(left.data()));
  for (Heap first = from / kStride * kStride; first < to; first += kStride) {
    Bytes rows[kCount];
    Bytes bits[kCount];
    Bytes any = hn::Zero(tag);
    for (int i = 0; i < kCount; ++i) {
      const Heap end = first + (i + 1) * kByteLanes;  // lane j holds the smaller part end - 1 - j
      rows[i] = table[hn::Xor3(hn::Load(tag, small[0] - end), hn::LoadU(tag, large[0] - end), byte_band)];
      bits[i] = one_bit[hn::Xor3(hn::Load(tag, small[1] - end), hn::LoadU(tag, large[1] - end), bit_band)];
      any = hn::OrAnd(any, rows[i], bits[i]);
    }
    if (HWY_LIKELY(hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag))))) continue;

    for (int i = 0; i < kCount; ++i) {
      const Heap end = first + (i + 1) * kByteLanes;
      std::uint64_t lanes = mask_bits(tag, hn::Ne(hn::And(rows[i], bits[i]), hn::Zero(tag)));
      for (; lanes != 0; lanes &= lanes - 1) {
        const Heap part = end - 1 - std::countr_zero(lanes);
        if (part < from || part >= to) continue;
        const Value option = values[part] ^ values[rest - part];
        left[option / 64 % 2] &= ~(std::uint64_t{1} << option % 64);
      }
    }
    if ((left[0] | left[1]) == 0) break;
    table = NibbleTable(reinterpret_cast<const std::uint8_t*>(left.data()));
  }
  wanted = left;
}

void add_flags(const std::uint8_t* flags, Value count, std::uint64_t* set) {
  const ByteTag tag;
  for (Value word = 0; word < count / 64; ++word) {
    std::uint64_t bits = 0;
    for (Heap i = 0; i < 64; i += kByteLanes) {
      bits |= mask_bits(tag, hn::Ne(hn::LoadU(tag, flags + word * 64 + i), hn::Zero(tag))) << i;
    }
    set[word] |= bits;
  }
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

HWY_EXPORT(strike_splits);
HWY_EXPORT(add_flags);

void SplitBytes::extend(const ShortValue* values, Heap size, Heap ahead) {
  if (mirror < (size + ahead) / 2 + kPadding) {
    mirror = round_up((size + ahead) * 5 / 8 + kPadding, kPadding);
    for (auto& bytes : forward) AlignedVector<std::uint8_t>().swap(bytes);  // frees first, to keep the peak low
    for (auto& bytes : forward) bytes.resize(2 * mirror + 2 * kPadding);
    for (auto& bytes : reversed) bytes.assign(mirror, 0);
    count = 0;
  }
  for (; count < size; ++count) {
    const std::uint8_t selectors[2] = {byte_selector(values[count]), bit_selector(values[count])};
    for (int i = 0; i < 2; ++i) {
      forward[i][kPadding + count] = selectors[i];
      if (count < mirror) reversed[i][mirror - 1 - count] = selectors[i];
    }
  }
}

void strike_splits(const SplitBytes& bytes, const ShortValue* values, Heap rest, Heap from, Heap to, Value band,
                   BandSet& wanted) {
  HWY_DYNAMIC_DISPATCH(strike_splits)(bytes, values, rest, from, to, band, wanted);
}

void add_flags(const std::uint8_t* flags, Value count, std::uint64_t* set) {
  HWY_DYNAMIC_DISPATCH(add_flags)(flags, count, set);
}

}  // namespace grundy
#endif
