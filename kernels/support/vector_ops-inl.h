// Small vector helpers, compiled once for each target. Only these and nibble_block.cpp tell targets apart by name.

// Highway's idiom: the guard toggles, so that each target sees this file again.
#if defined(GRUNDY_VECTOR_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GRUNDY_VECTOR_OPS_INL_H
#undef GRUNDY_VECTOR_OPS_INL_H
#else
#define GRUNDY_VECTOR_OPS_INL_H
#endif

#include <algorithm>
#include <cstdint>

#include <hwy/highway.h>

// Defines the plain function that calls its namesake for the chosen target.
#define GRUNDY_DISPATCH(Result, name, parameters, ...) \
  HWY_EXPORT(name);                                    \
  Result name parameters { return HWY_DYNAMIC_DISPATCH(name)(__VA_ARGS__); }

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Lane>
using LaneTag = hn::CappedTag<Lane, 64 / sizeof(Lane)>;
using ByteTag = LaneTag<std::uint8_t>;
using ShortTag = LaneTag<std::uint16_t>;
using WordTag = LaneTag<std::uint64_t>;
using Bytes = hn::Vec<ByteTag>;
using Shorts = hn::Vec<ShortTag>;
using Words = hn::Vec<WordTag>;

inline constexpr std::ptrdiff_t kByteLanes = hn::MaxLanes(ByteTag());
inline constexpr std::ptrdiff_t kShortLanes = hn::MaxLanes(ShortTag());
inline constexpr std::ptrdiff_t kWordsBytes = hn::MaxLanes(WordTag()) * 8;

// Prepares indices for TableLookupBytesOr0 on 16 entries, so that any from 16 on gives 0.
HWY_INLINE Bytes negative_past_nibble(Bytes index) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  // Highway leaves the indices 16..127 to the target. These targets use PSHUFB, which ignores bits 4 to 6.
  return hn::SaturatedAdd(index, hn::Set(ByteTag(), 0x70));
#else
  return hn::Or(index, hn::VecFromMask(ByteTag(), hn::Gt(index, hn::Set(ByteTag(), 15))));
#endif
}

// A lookup in a table of 16 bytes. With operator[], any index from 16 on gives 0. `within` is faster, but needs every
// index to be below 16. `unless_negative` is as fast, and also allows indices from 128 on, which give 0.
class NibbleTable;

// The longest lookup that is one instruction. It reads the low kBits of an index below 128.
class WidestTable;

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Words load_words(const std::uint8_t* bytes) {
  std::uint64_t word = 0;
  hwy::CopyBytes<8>(bytes, &word);
  return hn::Set(WordTag(), word);
}

HWY_INLINE void store_words(Words words, std::uint8_t* bytes) { hwy::CopyBytes<8>(&words.raw, bytes); }

HWY_INLINE Bytes load_low_bytes(const std::uint16_t* values, int shift) {
  return hn::Set(ByteTag(), static_cast<std::uint8_t>(*values >> shift));
}

HWY_INLINE int count_nonzero_bytes(Words words) {
  int count = 0;
  for (int byte = 0; byte < 8; ++byte) count += (words.raw >> 8 * byte & 255) != 0 ? 1 : 0;
  return count;
}

class NibbleTable {
 public:
  HWY_INLINE explicit NibbleTable(const std::uint8_t* entries) { hwy::CopyBytes<16>(entries, entries_); }
  HWY_INLINE Bytes operator[](Bytes index) const {
    return hn::Set(ByteTag(), entries_[index.raw & 15] & -static_cast<int>(index.raw < 16));
  }
  HWY_INLINE Bytes within(Bytes index) const { return hn::Set(ByteTag(), entries_[index.raw]); }
  HWY_INLINE Bytes unless_negative(Bytes index) const { return (*this)[index]; }

 private:
  std::uint8_t entries_[16];
};

#else

HWY_INLINE Words load_words(const std::uint8_t* bytes) { return hn::BitCast(WordTag(), hn::LoadU(ByteTag(), bytes)); }
HWY_INLINE void store_words(Words words, std::uint8_t* bytes) {
  hn::StoreU(hn::BitCast(ByteTag(), words), ByteTag(), bytes);
}

// The low byte of each value, after it is shifted right.
HWY_INLINE Bytes load_low_bytes(const std::uint16_t* values, int shift) {
  const auto half = [&](std::ptrdiff_t first) HWY_ATTR {
    return hn::BitCast(ByteTag(), hn::ShiftRightSame(hn::LoadU(ShortTag(), values + first), shift));
  };
  return hn::ConcatEven(ByteTag(), half(kShortLanes), half(0));
}

HWY_INLINE int count_nonzero_bytes(Words words) {
  return static_cast<int>(hn::CountTrue(ByteTag(), hn::Ne(hn::BitCast(ByteTag(), words), hn::Zero(ByteTag()))));
}

class NibbleTable {
 public:
  HWY_INLINE explicit NibbleTable(const std::uint8_t* entries) : entries_(hn::LoadDup128(ByteTag(), entries)) {}
  HWY_INLINE Bytes operator[](Bytes index) const { return unless_negative(negative_past_nibble(index)); }
  HWY_INLINE Bytes within(Bytes index) const { return hn::TableLookupBytes(entries_, index); }
  HWY_INLINE Bytes unless_negative(Bytes index) const { return hn::TableLookupBytesOr0(entries_, index); }

 private:
  Bytes entries_;
};

#endif

class WidestTable {
 public:
#if HWY_TARGET == HWY_SCALAR
  static constexpr int kBits = 6;
  HWY_INLINE explicit WidestTable(const std::uint8_t* entries) : entries_(entries) {}
  HWY_INLINE Bytes by_low_bits(Bytes index) const { return hn::Set(ByteTag(), entries_[index.raw & 63]); }

 private:
  const std::uint8_t* entries_;
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  // Highway 1.0.3 has no lookup of bytes across a whole vector.
  static constexpr int kBits = 6;
  HWY_INLINE explicit WidestTable(const std::uint8_t* entries) : entries_(hn::LoadU(ByteTag(), entries)) {}
  HWY_INLINE Bytes by_low_bits(Bytes index) const { return Bytes{_mm512_permutexvar_epi8(index.raw, entries_.raw)}; }

 private:
  Bytes entries_;
#else
  static constexpr int kBits = 4;
  HWY_INLINE explicit WidestTable(const std::uint8_t* entries) : entries_(hn::LoadDup128(ByteTag(), entries)) {}
  HWY_INLINE Bytes by_low_bits(Bytes index) const {
#if !HWY_ARCH_X86 || HWY_TARGET > HWY_SSSE3
    index = hn::And(index, hn::Set(ByteTag(), 15));
#endif
    return hn::TableLookupBytes(entries_, index);
  }

 private:
  Bytes entries_;
#endif
};

// These use the native vector type where there is one, since GCC copies the result of hn::Or to a second register in
// every round of a loop.
#if HWY_TARGET == HWY_EMU128 || !HWY_ARCH_X86
template <class Vector>
HWY_INLINE void add_bits(Vector& sum, Vector bits) {
  sum = hn::Or(sum, bits);
}
HWY_INLINE void keep_bits(Words& sum, Words bits) { sum = hn::And(sum, bits); }
template <class Vector>
HWY_INLINE Vector in_register(Vector vector) {
  return vector;
}
#else
template <class Vector>
HWY_INLINE void add_bits(Vector& sum, Vector bits) {
  sum.raw |= bits.raw;
}
HWY_INLINE void keep_bits(Words& sum, Words bits) { sum.raw &= bits.raw; }

// Forces a vector into a register. GCC would otherwise load it again for each instruction that uses it.
template <class Vector>
HWY_INLINE Vector in_register(Vector vector) {
#if HWY_TARGET != HWY_SCALAR
  asm("" : "+v"(vector.raw));
#endif
  return vector;
}
#endif

// sum |= a & b. That is one instruction with AVX-512, which GCC finds only if it is spelt out.
HWY_INLINE void add_common_bits(Bytes& sum, Bytes a, Bytes b) {
  if constexpr (kByteLanes == 64) {
    sum = hn::OrAnd(sum, a, b);
  } else {
    add_bits(sum, hn::And(a, b));
  }
}

// Tests bytes, without their kShift low bits, for each of kCount numbers from `first` on. A match has all bits set.
// With AVX-512 a compare needs a second instruction to give that, and a lookup does not.
template <int kCount, int kShift>
class NibbleMatcher {
 public:
  static_assert(kCount <= 16);

  HWY_INLINE explicit NibbleMatcher(std::uint8_t first) : first_(first) {
    for (int k = 0; k < kCount; ++k) {
      const auto number = static_cast<std::uint8_t>((first + k) << kShift);
      hn::Store(kLooksUp ? hn::Zero(ByteTag()) : hn::Set(ByteTag(), number), ByteTag(), operands_[k]);
      if constexpr (kLooksUp) operands_[k][k] = 255;
    }
  }

  // What `matches` needs of the bytes.
  HWY_INLINE Bytes key(Bytes bytes) const {
    const ByteTag tag;
    if constexpr (kLooksUp) {
      if constexpr (kShift > 0) bytes = hn::ShiftRight<kShift>(bytes);
      return negative_past_nibble(hn::Sub(bytes, hn::Set(tag, first_)));
    }
    return kShift == 0 ? bytes : hn::And(bytes, hn::Set(tag, static_cast<std::uint8_t>(255 << kShift)));
  }

  HWY_INLINE Bytes matches(Bytes key, int k) const {
    const ByteTag tag;
    return kLooksUp ? NibbleTable(operands_[k]).unless_negative(key)
                    : hn::VecFromMask(tag, hn::Eq(key, hn::Load(tag, operands_[k])));
  }

 private:
  static constexpr bool kLooksUp = kByteLanes == 64;

  alignas(64) std::uint8_t operands_[kCount][64];
  std::uint8_t first_;
};

// Selects bit by bit. Highway's IfVecThenElse does not do so on every target.
template <class Vector>
HWY_INLINE Vector select_bits(Vector selector, Vector if_set, Vector if_clear) {
  return hn::OrAnd(hn::AndNot(selector, if_clear), selector, if_set);
}

// Fills every lane from a word that repeats one. x86 can broadcast a word as it loads it, but needs a second
// instruction for less.
template <class Tag>
HWY_INLINE hn::Vec<Tag> spread_lanes(Tag tag, const std::uint32_t& repeated) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(tag, static_cast<hn::TFromD<Tag>>(repeated));
#else
  return hn::BitCast(tag, hn::Set(hn::Repartition<std::uint32_t, Tag>(), repeated));
#endif
}

// Gives 1 << i for i below 8, and 0 otherwise.
HWY_INLINE NibbleTable one_bit_table() {
  alignas(16) static constexpr std::uint8_t kBits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  return NibbleTable(kBits);
}

// The position of each byte's lowest clear bit; 8 if it has none.
HWY_INLINE Bytes lowest_clear_bit(Bytes bytes) {
  alignas(16) static constexpr std::uint8_t kOfNibble[16] = {0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0, 8};
  const NibbleTable table(kOfNibble);
  const ByteTag tag;
  return hn::Min(table.within(hn::And(bytes, hn::Set(tag, 15))),
                 hn::Add(table.within(hn::ShiftRight<4>(bytes)), hn::Set(tag, 4)));
}

// Bit i is set where lane i is true.
template <class Tag>
HWY_INLINE std::uint64_t mask_bits(Tag tag, hn::Mask<Tag> mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(tag, mask, bytes);
  std::uint64_t bits = 0;
  hwy::CopyBytes<8>(bytes, &bits);
  return bits;
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
