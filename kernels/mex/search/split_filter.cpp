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
constexpr int kVectorsInStride = 4;
constexpr Heap kStrideSplits = kVectorsInStride * kByteLanes;

// Some values, each cut into the two bytes of ValueClasses.
template <Heap kCount>
struct CutValues {
  alignas(kLineBytes) std::uint8_t outer[kCount];
  alignas(kLineBytes) std::uint8_t middle[kCount];

  // The compiler vectorises it.
  HWY_INLINE void cut(const ShortValue* HWY_RESTRICT values, Heap count, Heap first_place) {
    for (Heap i = 0; i < count; ++i) {
      outer[first_place + i] = kClasses.outer_byte(values[i]);
      middle[first_place + i] = kClasses.middle_byte(values[i]);
    }
  }
};

// Place i stands for the smaller part last_part - i, so that both parts run the same way. Places that hold no split
// keep stale bytes, whose matches are ignored.
struct TileBytes {
  CutValues<kTileSplits> small;
  // The larger parts. In the smallest rest that is searched, place i here pairs with place i of `small`. In a rest that
  // is d counters larger, place i + d does.
  CutValues<kTileSplits + kMostHeapsApart + kMostDigitsApart> large;
};

HWY_INLINE void reverse(const ShortValue* values, Heap count, ShortValue* reversed) {
  const ShortTag tag;
  for (; count >= kShortLanes; count -= kShortLanes, reversed += kShortLanes) {
    hn::StoreU(hn::Reverse(tag, hn::LoadU(tag, values + count - kShortLanes)), tag, reversed);
  }
  std::reverse_copy(values, values + count, reversed);
}

constexpr std::size_t kHeapsInLot = 64;

// For each heap of a lot, the lanes in which one of a stride's vectors seems to have a wanted value.
using Matches = std::array<std::uint64_t, kHeapsInLot>;

// Tests one stride of splits for every heap of the lot, and returns a bit for each heap with a match. No branch or
// address depends on a match, so the loop never stalls on one. The larger parts of heap n start at place n + `shift`.
template <bool kNarrow>
HWY_INLINE std::uint64_t find_matches(std::span<OpenValues* const> lot, const TileBytes& bytes, Heap place, Heap shift,
                                      Matches& matches) {
  const ByteTag tag;
  Bytes small_outer[kVectorsInStride];
  Bytes small_middle[kVectorsInStride];
  for (int i = 0; i < kVectorsInStride; ++i) {
    small_outer[i] = hn::Load(tag, bytes.small.outer + place + i * kByteLanes);
    small_middle[i] = hn::Load(tag, bytes.small.middle + place + i * kByteLanes);
  }
  std::uint64_t matched = 0;
  for (std::size_t number = lot.size(); number-- > 0;) {
    const OpenValues& open = *lot[number];
    const WidestTable outer_bytes(open.outer_bytes.data());
    const WidestTable middle_bytes(open.middle_bytes.data());
    Bytes differs[kVectorsInStride];
    for (int i = 0; i < kVectorsInStride; ++i) {
      const Heap large = open.heap + shift + place + i * kByteLanes;
      const Bytes outer = hn::Xor(small_outer[i], hn::LoadU(tag, bytes.large.outer + large));
      differs[i] =
          hn::Xor3(middle_bytes.by_low_bits(outer), small_middle[i], hn::LoadU(tag, bytes.large.middle + large));
      if constexpr (!kNarrow) differs[i] = hn::Or(differs[i], hn::Xor(outer_bytes.by_low_bits(outer), outer));
      if (i > 0) differs[0] = hn::Min(differs[0], differs[i]);
    }
    matches[number] = mask_bits(tag, hn::Eq(differs[0], hn::Zero(tag)));
    matched = 2 * matched + (matches[number] != 0 ? 1 : 0);
  }
  return matched;
}

// Checks the lanes that matched against the full values, so a false match of bytes does no harm. It tries all of a
// lane's splits, which is cheaper than a branch to find the one that matched. `top_part` is the smaller part of the
// stride's first lane, and `within` clamps a part to the heap's legal range.
template <class Within>
HWY_INLINE void check_matches(std::uint64_t lanes, HistoryView history, Heap rest, Heap top_part, Within within,
                              OpenValues& open, Heap& deepest) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const Heap first_part = top_part - std::countr_zero(lanes);
    for (int vector = 0; vector < kVectorsInStride; ++vector) {
      const Heap part = within(first_part - vector * kByteLanes);
      const Value option = history.data[part] ^ history[rest - part];
      if (open.parts != nullptr && open.lacks(option, kClasses)) open.parts->push_back(part);
      open.offer(option, kClasses);
    }
    deepest = std::max(deepest, within(first_part));
  }
}

// A tile's splits of some heaps, by one removal.
struct Lot {
  std::span<OpenValues* const> heaps;
  Heap removed;
  Heap least_rest;  // the rest whose larger parts start at place 0 of TileBytes::large
  bool narrow;
};

// Returns a bit for each heap that may have found something.
HWY_INLINE std::uint64_t filter_lot(const SplitsInView& splits, Range tile_parts, const TileBytes& bytes,
                                    const Lot& lot, Heap& deepest) {
  const HistoryView history = splits.history;
  const Heap end_part = splits.end_part(lot.heaps.back()->heap - lot.removed);
  const bool whole = splits.first_part(lot.heaps.back()->heap - lot.removed) <= tile_parts.first &&
                     splits.end_part(lot.heaps.front()->heap - lot.removed) >= tile_parts.end;
  const Heap shift = -lot.removed - lot.least_rest;
  std::uint64_t ever_matched = 0;
  for (Heap place = kTileSplits - kStrideSplits; place >= 0 && tile_parts.end - place - kStrideSplits < end_part;
       place -= kStrideSplits) {
    Matches matches;
    std::uint64_t matched = lot.narrow ? find_matches<true>(lot.heaps, bytes, place, shift, matches)
                                       : find_matches<false>(lot.heaps, bytes, place, shift, matches);
    for (ever_matched |= matched; matched != 0; matched &= matched - 1) {
      const int number = std::countr_zero(matched);
      OpenValues& open = *lot.heaps[number];
      const Heap rest = open.heap - lot.removed;
      const Heap top_part = tile_parts.end - 1 - place;
      if (whole) {
        check_matches(matches[number], history, rest, top_part, std::identity(), open, deepest);
      } else if (const Range parts = overlap(tile_parts, {splits.first_part(rest), splits.end_part(rest)});
                 parts.size() > 0) {
        const auto within = [parts](Heap part) { return std::clamp(part, parts.first, parts.end - 1); };
        check_matches(matches[number], history, rest, top_part, within, open, deepest);
      }
    }
  }
  return ever_matched;
}

TileFinds filter_tile(const SplitsInView& splits, Heap tile, std::int64_t step, std::span<OpenValues* const> heaps,
                      bool narrow) {
  assert(heaps.back()->heap - heaps.front()->heap < kMostHeapsApart);
  thread_local TileBytes bytes;
  const HistoryView history = splits.history;
  const std::vector<Heap>& all_removals = splits.rules.leave_two;
  const Range tile_parts{tile * kTileSplits + 1, (tile + 1) * kTileSplits + 1};
  const Heap last_part = tile_parts.end - 1;
  const Heap end_part = std::min(tile_parts.end, splits.end_part(heaps.back()->heap - all_removals.front()));
  const Heap known_parts = std::min(end_part, splits.known_end) - tile_parts.first;
  if (known_parts <= 0) return {};
  ShortValue reversed[kTileSplits];
  reverse(history.data + tile_parts.first, known_parts, reversed);
  bytes.small.cut(reversed, known_parts, kTileSplits - known_parts);

  TileFinds finds;
  for (auto next = all_removals.begin(); next != all_removals.end();) {
    const std::span removals(next, std::lower_bound(next, all_removals.end(), *next + kMostDigitsApart));
    next += std::ssize(removals);
    const Heap least_rest = heaps.front()->heap - removals.back();
    const Range large =
        overlap({least_rest - end_part + 1, heaps.back()->heap - removals.front() - tile_parts.first + 1},
                {history.oldest_recent(), splits.known_end});
    if (large.size() <= 0) continue;
    bytes.large.cut(history.at(large.first), large.size(), large.first - (least_rest - last_part));

    for (std::size_t first = 0; first < heaps.size(); first += kHeapsInLot) {
      const std::span lot = heaps.subspan(first, std::min(kHeapsInLot, heaps.size() - first));
      std::uint64_t matched = 0;
      for (const Heap removed : removals) {
        matched |= filter_lot(splits, tile_parts, bytes, {lot, removed, least_rest, narrow}, finds.deepest);
      }
      for (; matched != 0; matched &= matched - 1) finds.steps += lot[std::countr_zero(matched)]->renew(step, kClasses);
    }
  }
  return finds;
}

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

GRUNDY_DISPATCH(TileFinds, filter_tile,
                (const SplitsInView& splits, Heap tile, std::int64_t step, std::span<OpenValues* const> heaps,
                 bool narrow),
                splits, tile, step, heaps, narrow)
GRUNDY_DISPATCH(ValueClasses, filter_classes, (), )
GRUNDY_DISPATCH(void, pack_flags, (const std::uint8_t* flags, ValueBits bits), flags, bits)

}  // namespace grundy
#endif
