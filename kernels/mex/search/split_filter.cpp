#include "kernels/mex/search/split_filter.h"

#include <functional>

#include "kernels/support/machine.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/search/split_filter.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

// Removals that lie within this distance of each other share one cutting of the larger parts into bytes.
constexpr Heap kMostDigitsApart = 256;
constexpr ValueClasses kClasses{WidestTable::kBits};

// A word of matches covers so many splits of a heap. Each bit stands for one lane of the vectors of one stride.
constexpr Heap kWordSplits = 512;
constexpr int kVectorsInStride = kWordSplits / 64;
constexpr Heap kStrideSplits = kVectorsInStride * kByteLanes;
constexpr Heap kWordsInTile = kTileSplits / kWordSplits;

constexpr std::size_t kHeapsInTeam = 4;
constexpr std::size_t kHeapsInLot = 64 / kWordsInTile;

// Some values, each cut into the two bytes of ValueClasses. A middle byte lies kCount places after its outer byte.
template <Heap kCount>
struct CutValues {
  alignas(kLineBytes) std::uint8_t bytes[2 * kCount];

  // Fills `count` places, of which `known` have these values. The others get a middle byte that few options have. The
  // compiler vectorises it.
  HWY_INLINE void cut(const ShortValue* HWY_RESTRICT values, Range known, Heap count) {
    for (Heap place = known.first; place < known.end; ++place) {
      bytes[place] = kClasses.outer_byte(values[place - known.first]);
      bytes[place + kCount] = kClasses.middle_byte(values[place - known.first]);
    }
    std::fill_n(bytes + kCount, known.first, 128);
    std::fill_n(bytes + kCount + known.end, count - known.end, 128);
  }
};

constexpr Heap kSmallPlaces = kTileSplits + kMostSkew + 1;
constexpr Heap kLargePlaces = kSmallPlaces + kMostHeapsApart + kMostDigitsApart;

struct TileBytes {
  CutValues<kSmallPlaces> small;  // from the tile's last part down, so that both parts run the same way
  CutValues<kLargePlaces> large;
};

HWY_INLINE void reverse(const ShortValue* values, Heap count, ShortValue* reversed) {
  const ShortTag tag;
  for (; count >= kShortLanes; count -= kShortLanes, reversed += kShortLanes) {
    hn::StoreU(hn::Reverse(tag, hn::LoadU(tag, values + count - kShortLanes)), tag, reversed);
  }
  std::reverse_copy(values, values + count, reversed);
}

HWY_INLINE std::uint64_t nonzero_words(const std::array<std::uint64_t, 64>& words) {
  const WordTag tag;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < words.size(); i += hn::MaxLanes(tag))
    bits |= mask_bits(tag, hn::Eq(hn::LoadU(tag, &words[i]), hn::Zero(tag))) << i;
  return ~bits;
}

// A rest's tile is moved towards the smaller parts by its skew, so that its larger parts start at a whole vector.
HWY_INLINE Heap skew_of(Heap rest) { return -rest & (kByteLanes - 1); }

// The splits of one tile, by one removal. Places that hold no split may match too, which does no harm.
struct Pass {
  const SplitsInView& splits;
  const TileBytes& bytes;
  std::int32_t step;
  Heap last_part;
  Heap removed;
  Heap origin;  // the rest whose larger parts start at place 0
  bool whole;   // every place of every heap holds a split
};

// Tests the splits for heaps of one skew, which share each load of the smaller parts. It branches on no match.
template <std::size_t kHeaps, bool kNarrow>
HWY_INLINE void find_matches(const Pass& pass, const ActiveHeap* heaps, std::uint64_t* matches) {
  const ByteTag tag;
  const Heap skew = skew_of(heaps[0].heap - pass.removed);
  const std::uint8_t* small = pass.bytes.small.bytes + skew;
  const std::uint8_t* large[kHeaps];
  for (std::size_t i = 0; i < kHeaps; ++i)
    large[i] = pass.bytes.large.bytes + (heaps[i].heap - pass.removed + skew - pass.origin);
  for (Heap stride = 0; stride < kTileSplits / kStrideSplits; ++stride, small += kStrideSplits) {
    Bytes least[kHeaps];
#pragma GCC unroll 8
    for (Heap place = 0; place < kStrideSplits; place += kByteLanes) {
      const Bytes small_outer = in_register(hn::LoadU(tag, small + place));
      const Bytes small_middle = in_register(hn::LoadU(tag, small + kSmallPlaces + place));
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kHeaps; ++i) {
        const Bytes outer = hn::Xor(small_outer, hn::Load(tag, large[i] + place));
        Bytes differs = hn::Xor3(WidestTable(heaps[i].open->middle_bytes.data()).by_low_bits(outer), small_middle,
                                 hn::Load(tag, large[i] + kLargePlaces + place));
        if constexpr (!kNarrow)
          differs = hn::Or(differs, hn::Xor(WidestTable(heaps[i].open->outer_bytes.data()).by_low_bits(outer), outer));
        least[i] = in_register(place == 0 ? differs : hn::Min(least[i], differs));
      }
    }
    for (std::size_t i = 0; i < kHeaps; ++i) {
      std::uint64_t& word = matches[i * kWordsInTile + stride * kByteLanes / 64];
      const Heap bit = stride * kByteLanes % 64;
      word = (bit == 0 ? 0 : word) | mask_bits(tag, hn::Eq(least[i], hn::Zero(tag))) << bit;
      large[i] += kStrideSplits;
    }
  }
}

template <bool kNarrow, std::size_t kHeaps = kHeapsInTeam>
HWY_NOINLINE void find_matches(const Pass& pass, std::span<ActiveHeap> heaps, std::uint64_t* matches) {
  if constexpr (kHeaps > 1) {
    if (heaps.size() < kHeaps) return find_matches<kNarrow, kHeaps - 1>(pass, heaps, matches);
  }
  find_matches<kHeaps, kNarrow>(pass, heaps.data(), matches);
}

// Checks the lanes that matched against the full values, so a false match of bytes does no harm. It tries all of a
// lane's splits, which is cheaper than a branch to find the one that matched. `top_part` is the smaller part of the
// word's first split, and `within` clamps a part to the heap's legal range.
template <class Within>
HWY_INLINE void check_matches(std::uint64_t word, const Pass& pass, ActiveHeap& heap, Heap top_part, Within within,
                              TileFinds& finds) {
  OpenValues& open = *heap.open;
  const Heap rest = heap.heap - pass.removed;
  const ShortValue* const small = pass.splits.history.data;
  const ShortValue* const large = pass.splits.history.at(rest - within(top_part)) + within(top_part);
  do {
    const unsigned bit = std::countr_zero(word);
    const Heap first_part = top_part - bit / kByteLanes * kStrideSplits - bit % kByteLanes;
    const auto part = [&](int vector) { return within(first_part - vector * kByteLanes); };
    const auto found_by = [&](int vector) {
      return open.class_if_lowest(small[part(vector)] ^ large[-part(vector)], kClasses);
    };
    std::uint64_t found = 0;
#pragma GCC unroll 8
    for (int vector = 0; vector < kVectorsInStride; ++vector) found |= found_by(vector);
    for (; found != 0; found &= found - 1) {
      const int number = std::countr_zero(found);
      int vector = 0;
      while (open.finds != nullptr && found_by(vector) != std::uint64_t{1} << number) ++vector;
      const std::int32_t steps = open.strike(number, pass.step, kClasses);
      if (open.finds != nullptr) open.finds->push_back({part(vector), rest - part(vector), steps});
      finds.steps += steps;
    }
    finds.deepest = std::max(finds.deepest, part(0));
  } while ((word &= word - 1) != 0);
  heap.due = open.empty() ? 0 : heap.due;
}

template <bool kNarrow>
HWY_INLINE void filter_lot(const Pass& pass, std::span<ActiveHeap> lot, TileFinds& finds) {
  std::array<std::uint64_t, 64> matches;
  std::fill(matches.begin() + lot.size() * kWordsInTile, matches.end(), 0);
  for (std::size_t first = 0, end = 0; first < lot.size(); first = end) {
    const std::size_t most = std::min(lot.size(), first + kHeapsInTeam);
    while (end < most && skew_of(lot[end].heap) == skew_of(lot[first].heap)) ++end;
    find_matches<kNarrow>(pass, lot.subspan(first, end - first), &matches[first * kWordsInTile]);
  }
  for (std::uint64_t matched = nonzero_words(matches); matched != 0; matched &= matched - 1) {
    const unsigned number = std::countr_zero(matched);
    ActiveHeap& heap = lot[number / kWordsInTile];
    const Heap rest = heap.heap - pass.removed;
    const Heap top_part = pass.last_part - skew_of(rest) - number % kWordsInTile * kWordSplits;
    if (pass.whole) {
      check_matches(matches[number], pass, heap, top_part, std::identity(), finds);
    } else if (const Range parts = overlap({top_part - kWordSplits + 1, top_part + 1},
                                           {pass.splits.first_part(rest), pass.splits.end_part(rest)});
               parts.size() > 0) {
      const auto within = [parts](Heap part) { return std::clamp(part, parts.first, parts.end - 1); };
      check_matches(matches[number], pass, heap, top_part, within, finds);
    }
  }
}

TileFinds filter_tile(const SplitsInView& splits, Heap tile, std::int32_t step, ActiveHeaps& active) {
  const Range heaps = active.among;
  assert(heaps.size() <= kMostHeapsApart);
  thread_local TileBytes bytes;
  const HistoryView history = splits.history;
  const std::vector<Heap>& all_removals = splits.rules.leave_two;
  const Heap last_part = (tile + 1) * kTileSplits;
  const Range tile_parts{last_part - kTileSplits - kByteLanes + 2, last_part + 1};
  const Range small =
      overlap(tile_parts, {1, std::min(splits.end_part(heaps.end - 1 - all_removals.front()), splits.known_end)});
  if (small.size() <= 0) return {};
  ShortValue reversed[kSmallPlaces];
  reverse(history.data + small.first, small.size(), reversed);
  bytes.small.cut(reversed, {tile_parts.end - small.end, tile_parts.end - small.first}, tile_parts.size());

  TileFinds finds;
  for (auto next = all_removals.begin(); next != all_removals.end();) {
    const std::span removals(next, std::lower_bound(next, all_removals.end(), *next + kMostDigitsApart));
    next += std::ssize(removals);
    const Range rests{heaps.first - removals.back(), heaps.end - removals.front()};
    const Heap origin = rests.first + skew_of(rests.first);
    const Range large = overlap({origin - last_part, rests.end - small.first},
                                {std::max(history.oldest_recent(), rests.first - small.end + 1), splits.known_end});
    if (large.size() <= 0) continue;
    const Heap at_place_0 = origin - last_part;
    bytes.large.cut(history.at(large.first), {large.first - at_place_0, large.end - at_place_0},
                    rests.end - tile_parts.first - at_place_0);

    const bool whole =
        splits.first_part(rests.end - 1) <= tile_parts.first && splits.end_part(rests.first) >= tile_parts.end;
    for (std::size_t first = 0; first < active.heaps.size(); first += kHeapsInLot) {
      const std::span lot = std::span(active.heaps).subspan(first, std::min(kHeapsInLot, active.heaps.size() - first));
      for (const Heap removed : removals) {
        const Pass pass{splits, bytes, step, last_part, removed, origin, whole};
        active.narrow ? filter_lot<true>(pass, lot, finds) : filter_lot<false>(pass, lot, finds);
      }
    }
  }
  return finds;
}

Heap filter_lanes() { return kByteLanes; }

ValueClasses filter_classes() { return kClasses; }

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

GRUNDY_DISPATCH(TileFinds, filter_tile, (const SplitsInView& splits, Heap tile, std::int32_t step, ActiveHeaps& active),
                splits, tile, step, active)
GRUNDY_DISPATCH(Heap, filter_lanes, (), )
GRUNDY_DISPATCH(ValueClasses, filter_classes, (), )
GRUNDY_DISPATCH(void, pack_flags, (const std::uint8_t* flags, ValueBits bits), flags, bits)

}  // namespace grundy
#endif
