#include "kernels/mex/search/split_filter.h"

#include "kernels/support/machine.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/search/split_filter.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

constexpr Heap kMostDigitsApart = 256;  // among those that share the bytes of the larger parts
constexpr int kVectorsInStride = 4;
constexpr Heap kStrideSplits = kVectorsInStride * kByteLanes;

// The two bytes of some values.
template <Heap kCount>
struct CutValues {
  alignas(kLineBytes) std::uint8_t outer[kCount];
  alignas(kLineBytes) std::uint8_t middle[kCount];

  // The compiler vectorises it.
  HWY_INLINE void cut(const ShortValue* HWY_RESTRICT values, Heap count, Heap first_place) {
    for (Heap i = 0; i < count; ++i) {
      outer[first_place + i] = OpenValues::outer_byte(values[i]);
      middle[first_place + i] = OpenValues::middle_byte(values[i]);
    }
  }
};

// Place i stands for the smaller part last_part - i, so that both parts run the same way. Places that hold no split
// keep stale bytes, whose matches are ignored.
struct TileBytes {
  CutValues<kTileSplits> small;
  CutValues<kTileSplits + kMostHeapsApart + kMostDigitsApart> large;  // of the least rest, and on
};

HWY_INLINE void reverse(const ShortValue* values, Heap count, ShortValue* reversed) {
  const ShortTag tag;
  for (; count >= kShortLanes; count -= kShortLanes, reversed += kShortLanes) {
    hn::StoreU(hn::Reverse(tag, hn::LoadU(tag, values + count - kShortLanes)), tag, reversed);
  }
  std::reverse_copy(values, values + count, reversed);
}

// For each stride, the lanes in which one of its vectors seems to have a wanted value.
using Matches = std::array<std::uint64_t, kTileSplits / kStrideSplits>;

// False if there are none. A load waits for the addresses of earlier stores, so no address depends on a match.
template <bool kNarrow>
HWY_INLINE bool find_matches(const OpenValues& open, const TileBytes& bytes, Heap shift, Matches& matches) {
  const ByteTag tag;
  const NibbleTable outer_bytes(open.outer_bytes.data());
  const NibbleTable middle_bytes(open.middle_bytes.data());
  std::uint64_t any = 0;
  for (Heap place = 0; place < kTileSplits; place += kStrideSplits) {
    Bytes least = hn::Set(tag, 1);
    for (Heap i = place; i < place + kStrideSplits; i += kByteLanes) {
      const Bytes outer = hn::Xor(hn::Load(tag, bytes.small.outer + i), hn::LoadU(tag, bytes.large.outer + shift + i));
      Bytes differs = hn::Xor3(middle_bytes.by_low_nibble(outer), hn::Load(tag, bytes.small.middle + i),
                               hn::LoadU(tag, bytes.large.middle + shift + i));
      if constexpr (!kNarrow) differs = hn::Or(differs, hn::Xor(outer_bytes.by_low_nibble(outer), outer));
      least = hn::Min(least, differs);
    }
    any |= matches[place / kStrideSplits] = mask_bits(tag, hn::Eq(least, hn::Zero(tag)));
  }
  return any != 0;
}

// Only the values themselves strike, never their bytes. Striking all of a lane's splits is cheaper than a branch to
// find the one that matched.
HWY_INLINE unsigned strike_matches(const Matches& matches, HistoryView history, Heap rest, Heap last_part, Range parts,
                                   OpenValues& open, Heap& deepest) {
  const ShortValue* const large = history.at(rest - parts.first) + parts.first;
  std::array<std::uint8_t, Matches().size()> strides;
  std::size_t count = 0;
  for (std::size_t stride = (last_part + 1 - parts.end) / kStrideSplits; stride < matches.size(); ++stride) {
    strides[count] = static_cast<std::uint8_t>(stride);
    count += matches[stride] != 0 ? 1 : 0;
  }
  unsigned classes = 0;
  for (const Heap stride : std::span(strides).first(count)) {
    for (std::uint64_t lanes = matches[stride]; lanes != 0; lanes &= lanes - 1) {
      const Heap first_part = last_part - stride * kStrideSplits - std::countr_zero(lanes);
      for (int vector = 0; vector < kVectorsInStride; ++vector) {
        const Heap part = std::clamp(first_part - vector * kByteLanes, parts.first, parts.end - 1);
        classes |= open.strike(history.data[part] ^ large[-part]);
      }
      deepest = std::max(deepest, std::clamp(first_part, parts.first, parts.end - 1));
    }
  }
  return classes;
}

TileFinds filter_tile(const SplitsInView& splits, Heap tile, std::int64_t step, std::span<OpenValues> heaps) {
  assert(heaps.back().heap - heaps.front().heap < kMostHeapsApart);
  thread_local TileBytes bytes;
  const HistoryView history = splits.history;
  const std::vector<Heap>& all_removals = splits.rules.leave_two;
  const Range tile_parts{tile * kTileSplits + 1, (tile + 1) * kTileSplits + 1};
  const Heap last_part = tile_parts.end - 1;
  const Heap end_part = std::min(tile_parts.end, splits.end_part(heaps.back().heap - all_removals.front()));
  const Heap known_parts = std::min(end_part, splits.known_end) - tile_parts.first;
  if (known_parts <= 0) return {};
  ShortValue reversed[kTileSplits];
  reverse(history.data + tile_parts.first, known_parts, reversed);
  bytes.small.cut(reversed, known_parts, kTileSplits - known_parts);

  TileFinds finds;
  for (auto next = all_removals.begin(); next != all_removals.end();) {
    const std::span removals(next, std::lower_bound(next, all_removals.end(), *next + kMostDigitsApart));
    next += std::ssize(removals);
    const Heap least_rest = heaps.front().heap - removals.back();
    const Range large =
        overlap({least_rest - end_part + 1, heaps.back().heap - removals.front() - tile_parts.first + 1},
                {history.oldest_recent(), splits.known_end});
    if (large.size() <= 0) continue;
    bytes.large.cut(history.at(large.first), large.size(), large.first - (least_rest - last_part));

    for (OpenValues& open : heaps) {
      unsigned classes = 0;
      for (const Heap removed : removals) {
        const Heap rest = open.heap - removed;
        const Range parts = overlap(tile_parts, {splits.first_part(rest), splits.end_part(rest)});
        if (parts.size() <= 0) continue;
        Matches matches;
        if (open.narrow() ? find_matches<true>(open, bytes, rest - least_rest, matches)
                          : find_matches<false>(open, bytes, rest - least_rest, matches)) {
          classes |= strike_matches(matches, history, rest, last_part, parts, open, finds.deepest);
        }
      }
      if (classes != 0) finds.steps += open.renew(classes, step);
    }
  }
  return finds;
}

void pack_flags(const std::uint8_t* flags, ValueBits bits) {
  const ByteTag tag;
  for (std::uint64_t& word : bits) {
    std::uint64_t packed = 0;
    for (Heap i = 0; i < 64; i += kByteLanes) {
      packed |= mask_bits(tag, hn::Ne(hn::LoadU(tag, flags + i), hn::Zero(tag))) << i;
    }
    word = packed;
    flags += 64;
  }
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(TileFinds, filter_tile,
                (const SplitsInView& splits, Heap tile, std::int64_t step, std::span<OpenValues> heaps), splits, tile,
                step, heaps)
GRUNDY_DISPATCH(void, pack_flags, (const std::uint8_t* flags, ValueBits bits), flags, bits)

}  // namespace grundy
#endif
