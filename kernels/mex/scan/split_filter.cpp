#include "kernels/mex/scan/split_filter.h"

#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/scan/split_filter.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

// For each value of a band, the set that holds only it; then an empty set.
alignas(16) constexpr auto kSingletons = [] {
  std::array<std::array<std::uint8_t, sizeof(BandSet)>, kBandValues + 1> sets = {};
  for (Value value = 0; value < kBandValues; ++value) sets[value][value / 8] = 1 << value % 8;
  return sets;
}();

template <bool kHighBits>
HWY_INLINE void strike(const SplitBytes& bytes, Heap rest, Heap from, Heap to, Value band, BandSet& wanted) {
  constexpr int kCount = 4;
  constexpr Heap kStride = kCount * kByteLanes;
  const ByteTag tag;
  const NibbleTable one_bit = one_bit_table();
  const std::uint8_t bands[2] = {SplitBytes::byte_selector(band * kBandValues),
                                 SplitBytes::bit_selector(band * kBandValues)};
  const Bytes byte_band = hn::Set(tag, bands[0]);
  const Bytes bit_band = hn::Set(tag, bands[1]);

  // The parts of the split (i, rest - i) are at -1 - i from these.
  const std::uint8_t* const small[2] = {bytes.reversed[0].data() + bytes.mirror,
                                        bytes.reversed[1].data() + bytes.mirror};
  const std::uint8_t* const large[2] = {bytes.forward[0].data() + SplitBytes::kPadding + rest + 1,
                                        bytes.forward[1].data() + SplitBytes::kPadding + rest + 1};

  NibbleTable left(reinterpret_cast<const std::uint8_t*>(wanted.data()));
  const auto hits_in_stride = [&](Heap first) HWY_ATTR {
    Bytes hits = hn::Zero(tag);
    for (int i = 0; i < kCount; ++i) {
      const Heap end = first + (i + 1) * kByteLanes;
      const Bytes row = left[hn::Xor3(hn::Load(tag, small[0] - end), hn::LoadU(tag, large[0] - end), byte_band)];
      const Bytes bit = hn::Xor(hn::Load(tag, small[1] - end), hn::LoadU(tag, large[1] - end));
      hits = hn::OrAnd(hits, row, kHighBits ? one_bit[hn::Xor(bit, bit_band)] : one_bit.within(bit));
    }
    return mask_bits(tag, hn::Ne(hits, hn::Zero(tag)));
  };
  // Striking all of a lane's splits is cheaper than a branch to find the one that hit.
  const auto strike_lane = [&](Heap first, int lane) HWY_ATTR {
    for (int i = 0; i < kCount; ++i) {
      const Heap part = first + (i + 1) * kByteLanes - 1 - lane;
      const unsigned row = small[0][-1 - part] ^ large[0][-1 - part] ^ bands[0];
      const unsigned bit = small[1][-1 - part] ^ large[1][-1 - part] ^ bands[1];
      const unsigned outside = static_cast<std::uint64_t>(part - from) >= static_cast<std::uint64_t>(to - from);
      left.clear(kSingletons[std::min(row * 8 | bit % 8 | (bit / 8 | outside) * kBandValues, kBandValues)].data());
    }
  };

  // Hits cannot be predicted, so those of several strides are listed without a branch, and struck together.
  constexpr Heap kStrides = 8;
  for (Heap first = from / kStride * kStride; first < to && !left.empty(); first += kStrides * kStride) {
    std::uint64_t lanes[kStrides];
    unsigned listed = 0;
    for (int i = 0; i < kStrides && first + i * kStride < to; ++i) {
      lanes[i] = hits_in_stride(first + i * kStride);
      listed |= static_cast<unsigned>(lanes[i] != 0) << i;
    }
    while (listed != 0) {
      for (unsigned strides = std::exchange(listed, 0); strides != 0; strides &= strides - 1) {
        const int i = std::countr_zero(strides);
        strike_lane(first + i * kStride, std::countr_zero(lanes[i]));
        lanes[i] &= lanes[i] - 1;
        listed |= static_cast<unsigned>(lanes[i] != 0) << i;
      }
    }
  }
  left.store(reinterpret_cast<std::uint8_t*>(wanted.data()));
}

void strike_splits(const SplitBytes& bytes, Heap rest, Heap from, Heap to, Value band, BandSet& wanted) {
  assert(from >= 1 && to <= bytes.mirror && rest - from < bytes.count);
  if (bytes.high_bits) return strike<true>(bytes, rest, from, to, band, wanted);
  strike<false>(bytes, rest, from, to, band, wanted);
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
    high_bits |= selectors[1] >= 8;
    for (int i = 0; i < 2; ++i) {
      forward[i][kPadding + count] = selectors[i];
      if (count < mirror) reversed[i][mirror - 1 - count] = selectors[i];
    }
  }
}

GRUNDY_DISPATCH(void, strike_splits,
                (const SplitBytes& bytes, Heap rest, Heap from, Heap to, Value band, BandSet& wanted), bytes, rest,
                from, to, band, wanted)
GRUNDY_DISPATCH(void, add_flags, (const std::uint8_t* flags, Value count, std::uint64_t* set), flags, count, set)

}  // namespace grundy
#endif
