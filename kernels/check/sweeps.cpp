#include "kernels/check/sweeps.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/check/sweeps.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Lane>
using TagOf = hn::CappedTag<Lane, 64 / sizeof(Lane)>;
template <class Lane>
constexpr Heap kLanesOf = hn::MaxLanes(TagOf<Lane>());

// Calls `step` with each number below kCount, unrolled, so that arrays of vectors stay in registers.
template <int kCount, class Step>
HWY_INLINE void for_each_of(Step step) {
#pragma GCC unroll 32
  for (int i = 0; i < kCount; ++i) step(i);
}

// The compiler vectorises these five for each target.
Short narrow_values(const Value* HWY_RESTRICT values, Heap count, Short* HWY_RESTRICT copies) {
  Short largest = 0;
  for (Heap i = 0; i < count; ++i) {
    copies[i] = static_cast<Short>(values[i] < kNoHeap ? values[i] : kNoHeap);
    largest = copies[i] > largest ? copies[i] : largest;
  }
  return largest;
}

Value largest_value(std::span<const Value> values) {
  Value largest = 0;
  for (const Value value : values) largest = value > largest ? value : largest;
  return largest;
}

void widen_values(const Short* values, Heap count, Value* copies) { std::copy_n(values, count, copies); }

void cut_to_bytes(const Short* HWY_RESTRICT values, Heap count, Short kept_bits, std::uint8_t* HWY_RESTRICT bytes) {
  for (Heap i = 0; i < count; ++i) bytes[i] = byte_of(values[i], kept_bits);
}

Heap count_rare_heaps(const Classes& classes, Heap first, std::span<const Short> values) {
  const auto mask = static_cast<Short>(classes.mask);
  const Short swaps = classes.phase ? 1 : 0;
  Short rare = classes.is_rare(first, 0) ? 1 : 0;
  std::uint32_t count = 0;
  for (std::size_t i = 0; i < values.size(); ++i, rare += swaps) {
    Short bits = values[i] & mask;
    for (const int half : {8, 4, 2, 1}) bits ^= bits >> half;
    count += (bits ^ rare) & 1;
  }
  return count;
}

template <class Lane, class MoveAt>
HWY_INLINE void find_own(Heap moves, MoveAt move_at, const Lane* own, Range places, std::vector<Heap>& found) {
  constexpr int kVectors = 4;
  constexpr Heap kLanes = kLanesOf<Lane>;
  constexpr Heap kSection = 1024;     // heaps, and
  constexpr Heap kMovesAtOnce = 128;  // moves, whose other parts stay in the cache
  const TagOf<Lane> tag;
  for (Heap section = places.first; section < places.end; section += kSection) {
    const Heap count = std::min(kSection, places.end - section);
    alignas(64) Lane nearest[kSection];  // the least xor of the heap's value and an option
    std::fill_n(nearest, kSection, 1);
    for (Heap done = 0; done < moves; done += kMovesAtOnce) {
      for (Heap at = 0; at < count; at += kVectors * kLanes) {
        hn::Vec<TagOf<Lane>> values[kVectors];
        hn::Vec<TagOf<Lane>> least[kVectors];
        for_each_of<kVectors>([&](int i) HWY_ATTR {
          values[i] = hn::LoadU(tag, own + section + at + i * kLanes);
          least[i] = hn::Load(tag, nearest + at + i * kLanes);
        });
        for (Heap number = done; number < std::min(done + kMovesAtOnce, moves); ++number) {
          const MoveOf<Lane> move = move_at(number);
          const auto value = hn::Set(tag, move.value);
          const Lane* const others = move.others + section + at;
          for_each_of<kVectors>([&](int i) HWY_ATTR {
            least[i] = hn::Min(least[i], hn::Xor3(hn::LoadU(tag, others + i * kLanes), value, values[i]));
          });
        }
        for_each_of<kVectors>([&](int i) HWY_ATTR { hn::Store(least[i], tag, nearest + at + i * kLanes); });
      }
    }
    Lane all = 1;
    for (Heap i = 0; i < count; ++i) all &= nearest[i];
    for (Heap i = 0; all == 0 && i < count; ++i) {
      if (nearest[i] == 0) found.push_back(section + i);
    }
  }
}

void find_own_values(Moves moves, const Short* own, Range places, std::vector<Heap>& found) {
  find_own(
      moves.size(), [=](Heap i) { return moves[i]; }, own, places, found);
}

void find_own_bytes(ByteMoves moves, const std::uint8_t* own, Range places, std::vector<Heap>& found) {
  find_own(
      moves.size(), [=](Heap i) { return moves[i]; }, own, places, found);
}

void find_own_by_splits(const Short* small, Heap count, const Short* large, const Short* own, Range places,
                        std::vector<Heap>& found) {
  find_own(
      count,
      [=](Heap i) {
        return MoveOf<Short>{large - i, small[i]};
      },
      own, places, found);
}

bool splits_give(const Short* small, const Short* large, Heap count, Short option) {
  constexpr int kVectors = 4;
  constexpr Heap kLanes = kLanesOf<Short>;
  const TagOf<Short> tag;
  const auto wanted = hn::Set(tag, option);
  Heap at = 0;
  for (; at + kVectors * kLanes <= count; at += kVectors * kLanes) {
    auto least = hn::Set(tag, 1);
    for_each_of<kVectors>([&](int i) HWY_ATTR {
      const auto larger = hn::Reverse(tag, hn::LoadU(tag, large - at - (i + 1) * kLanes + 1));
      least = hn::Min(least, hn::Xor3(hn::LoadU(tag, small + at + i * kLanes), larger, wanted));
    });
    if (!hn::AllFalse(tag, hn::Eq(least, hn::Zero(tag)))) return true;
  }
  while (at < count && (small[at] ^ large[-at]) != option) ++at;
  return at < count;
}

Heap count_open(std::span<const OpenRow> rows) {
  Heap count = 0;
  for (const OpenRow& row : rows) {
    for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, kRowHeaps / 64>>(row)) {
      count += std::popcount(word);
    }
  }
  return count;
}

void mark_moves(Moves moves, std::span<const Heap> shifts, Heap place, std::span<const Short> values, OpenRow* rows) {
  // A word for each option, with a byte for each of eight heaps. Only the words of `values` are cleared and read.
  thread_local std::vector<std::uint64_t> storage(std::size_t{1} << 16);
  std::uint64_t* const words = storage.data();
  auto* const flags = reinterpret_cast<std::uint8_t*>(words);
  using Marks = std::array<std::uint64_t, (kRowHeaps + kMostShift) / 64>;
  std::vector<Marks> marks(values.size());
  for (const Short value : values) words[value] = 0;
  for (Heap first = 0; first < kRowHeaps + std::ranges::max(shifts); first += 8) {
    for (const MoveOf<Short>& move : moves) {
      // A load waits for the addresses of earlier stores, so all come first.
      std::uint64_t options[2];
      std::memcpy(options, move.others + place + first, sizeof options);
      for (std::uint64_t& four : options) four ^= move.value * std::uint64_t{0x0001000100010001};
      for_each_of<8>([&](int i) { flags[8 * (options[i / 4] >> 16 * (i % 4) & 0xffff) + i] = 1; });
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      reinterpret_cast<std::uint8_t*>(&marks[i])[first / 8] = gather_flags(std::exchange(words[values[i]], 0));
    }
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    auto open = std::bit_cast<std::array<std::uint64_t, kRowHeaps / 64>>(rows[values[i]]);
    for (const Heap shift : shifts) {
      for (std::size_t word = 0; word < open.size(); ++word)
        open[word] &= ~(marks[i][word] >> shift | marks[i][word + 1] << 1 << (63 - shift));
    }
    rows[values[i]] = std::bit_cast<OpenRow>(open);
  }
}

// For one vector of heaps, in the first `count` slots, which are at most kSlots.
template <int kSlots, class Lane>
HWY_INLINE void strike_some(std::span<const MoveOf<Lane>> moves, Heap place, WantedSlot<Lane>* slots, Heap at,
                            std::size_t count) {
  if constexpr (kSlots > 1) {
    if (count < kSlots) return strike_some<kSlots - 1>(moves, place, slots, at, count);
  }
  const TagOf<Lane> tag;
  hn::Vec<TagOf<Lane>> wanted[kSlots];
  hn::Vec<TagOf<Lane>> least[kSlots];
  for_each_of<kSlots>([&](int i) HWY_ATTR {
    wanted[i] = hn::Load(tag, slots[i].values.data() + at);
    least[i] = hn::Set(tag, 1);
  });
#pragma GCC unroll 2
  for (const MoveOf<Lane>& move : moves) {
    const auto options = hn::Xor(hn::LoadU(tag, move.others + place + at), hn::Set(tag, move.value));
    for_each_of<kSlots>([&](int i) HWY_ATTR { least[i] = hn::Min(least[i], hn::Xor(options, wanted[i])); });
  }
  for_each_of<kSlots>([&](int i) HWY_ATTR {
    const auto left =
        hn::IfThenElse(hn::Eq(least[i], hn::Zero(tag)), hn::Set(tag, WantedSlot<Lane>::kNothing), wanted[i]);
    hn::Store(left, tag, slots[i].values.data() + at);
  });
}

template <class Lane>
HWY_INLINE bool strike(std::span<const MoveOf<Lane>> moves, Heap place, std::span<WantedSlot<Lane>> slots) {
  constexpr int kSlots = 7;
  const TagOf<Lane> tag;
  const auto nothing = hn::Set(tag, WantedSlot<Lane>::kNothing);
  auto least = nothing;
  for (Heap at = 0; at < kRowHeaps; at += kLanesOf<Lane>) {
    const auto load = [&](std::size_t slot) HWY_ATTR { return hn::Load(tag, slots[slot].values.data() + at); };
    std::size_t count = 0;
    while (count < slots.size() && !hn::AllTrue(tag, hn::Eq(load(count), nothing))) ++count;
    for (std::size_t slot = 0; slot < count; slot += kSlots) {
      strike_some<kSlots>(moves, place, &slots[slot], at, count - slot);
    }
    // An insertion sort takes kNothing to the last slots.
    for (std::size_t end = 1; end < count; ++end) {
      auto moving = load(end);
      for (std::size_t slot = end; slot > 0; --slot) {
        const auto before = load(slot - 1);
        hn::Store(hn::Max(before, moving), tag, slots[slot].values.data() + at);
        moving = hn::Min(before, moving);
      }
      hn::Store(moving, tag, slots[0].values.data() + at);
    }
    least = hn::Min(least, load(0));
  }
  return !hn::AllTrue(tag, hn::Eq(least, nothing));
}

bool strike_values(Moves moves, Heap place, std::span<WantedSlot<Short>> slots) { return strike(moves, place, slots); }

bool strike_bytes(ByteMoves moves, Heap place, std::span<WantedSlot<std::uint8_t>> slots) {
  return strike(moves, place, slots);
}

void stamp_stencils(std::span<const SplitStencil> stencils, const Short* own, OpenRow* rows, Short count) {
  const hn::CappedTag<std::uint8_t, sizeof(OpenRow)> tag;
  for (std::size_t number = 0; number < stencils.size(); ++number) {
    const SplitStencil& stencil = stencils[number];
    const Short* const later = own - stencils[std::min(number + 3, stencils.size() - 1)].distance - (kRowHeaps - 1);

    // Laid against the larger part that lies `distance + k` before the block, the stencil starts at bit k. Options past
    // the last row go to the spare ones in turn, so that no store has to wait for the one before.
    const Short* HWY_RESTRICT const larger = own - stencil.distance - (kRowHeaps - 1);
    alignas(64) Short options[kRowHeaps];
    for (Short i = 0; i < kRowHeaps; ++i) {
      options[i] = std::min<Short>(larger[i] ^ stencil.value, count + i % kSpareOpenRows);
    }
    for (Heap k = 0; k < kRowHeaps; k += 32) {
      __builtin_prefetch(later + k);
      // A load waits for the addresses of earlier stores, so these come first.
      std::uint64_t fours[8];
      for_each_of<8>([&](int i) { std::memcpy(&fours[i], &options[kRowHeaps - 4 - k - 4 * i], 8); });
      for_each_of<32>([&](int i) HWY_ATTR {
        std::uint8_t* const row = rows[fours[i / 4] >> 16 * (3 - i % 4) & 0xffff].bytes.data();
        const std::uint8_t* const gaps = &stencil.gaps[i % 8][k / 8 + i / 8];
        for (std::size_t at = 0; at < sizeof(OpenRow); at += hn::MaxLanes(tag)) {
          hn::Store(hn::And(hn::Load(tag, row + at), hn::LoadU(tag, gaps + at)), tag, row + at);
        }
      });
    }
  }
}

using UnitWords = std::array<std::uint64_t, ValuePlanes::kUnit / 64>;

// Sets a bit for each of a unit's bytes that equals `byte`.
HWY_INLINE void mark_equal(const std::uint8_t* bytes, std::uint8_t byte, UnitWords& words) {
  constexpr Heap kLanes = kLanesOf<std::uint8_t>;
  const TagOf<std::uint8_t> tag;
  for (std::uint64_t& word : words) {
    std::uint64_t all = 0;
    for (Heap lane = 0; lane < 64; lane += kLanes, bytes += kLanes) {
      std::uint64_t bits = 0;
      hn::StoreMaskBits(tag, hn::Eq(hn::Load(tag, bytes), hn::Set(tag, byte)), reinterpret_cast<std::uint8_t*>(&bits));
      all |= bits << lane;
    }
    word = all;
  }
}

void draw_planes(const Short* own, Heap count, const ValuePlanes& planes) {
  for (Heap first = -planes.depth; first < planes.length; first += ValuePlanes::kUnit) {
    // A value is cut into its low four bits and the rest. Past `count`, the rest is one that no plane has.
    alignas(64) std::uint8_t low[ValuePlanes::kUnit];
    alignas(64) std::uint8_t high[ValuePlanes::kUnit];
    const Heap known = std::clamp<Heap>(count - first, 0, ValuePlanes::kUnit);
    for (Heap i = 0; i < known; ++i) {
      low[i] = own[first + i] % 16;
      high[i] = own[first + i] / 16;
    }
    std::fill(low + known, std::end(low), 0);
    std::fill(high + known, std::end(high), 255);
    alignas(64) UnitWords with_low[16];
    alignas(64) UnitWords with_high;
    for (int half = 0; half < 16; ++half) mark_equal(low, half, with_low[half]);
    for (Value value = 0; value < planes.count; ++value) {
      if (value % 16 == 0) mark_equal(high, value / 16, with_high);
      auto* HWY_RESTRICT const words =
          reinterpret_cast<std::uint64_t*>(planes.origin + value * planes.stride + first / 8);
      for (std::size_t i = 0; i < with_high.size(); ++i) words[i] = with_high[i] & with_low[value % 16][i];
    }
  }
}

HWY_INLINE bool any_bit(const UnitWords& words) {
  std::uint64_t any = 0;
  for (const std::uint64_t word : words) any |= word;
  return any != 0;
}

// Sets `served` to the union of the bits at these offsets.
HWY_INLINE void join_planes(const std::uint8_t* bytes, std::span<const std::int32_t> offsets, std::uint64_t* served) {
  constexpr Heap kLanes = kLanesOf<std::uint8_t>;
  constexpr int kVectors = std::min<Heap>(8, sizeof(UnitWords) / kLanes);
  const TagOf<std::uint8_t> tag;
  for (std::size_t at = 0; at < sizeof(UnitWords); at += kVectors * kLanes) {
    hn::Vec<TagOf<std::uint8_t>> bits[kVectors];
    for_each_of<kVectors>([&](int i) HWY_ATTR { bits[i] = hn::Zero(tag); });
    for (const std::int32_t offset : offsets) {
      for_each_of<kVectors>(
          [&](int i) HWY_ATTR { bits[i] = hn::Or(bits[i], hn::LoadU(tag, bytes + offset + at + i * kLanes)); });
    }
    for_each_of<kVectors>(
        [&](int i) HWY_ATTR { hn::Store(bits[i], tag, reinterpret_cast<std::uint8_t*>(served) + at + i * kLanes); });
  }
}

// Closes what one value's pivots give a unit.
HWY_INLINE void apply_pivots(const std::uint8_t* bytes, const PivotOffsets& pivots, UnitWords& open) {
  // The bits that a shift would bring in from the unit before are taken to be clear, which can only leave more open.
  alignas(64) std::uint64_t served[8][8 + sizeof(UnitWords) / 8];
  for (int shift = 1; shift < 8; ++shift) {
    served[shift][7] = 0;
    if (!pivots[shift].empty()) join_planes(bytes, pivots[shift], served[shift] + 8);
  }
  for (int shift = 1; shift < 8; ++shift) {
    if (pivots[shift].empty()) continue;
    for (std::size_t i = 0; i < open.size(); ++i)
      open[i] &= ~(served[shift][8 + i] << shift | served[shift][7 + i] >> (64 - shift));
  }
  constexpr std::size_t kPivotLot = 32;
  for (std::span rest(pivots[0]); !rest.empty() && any_bit(open);) {
    const std::span lot = rest.first(std::min(rest.size(), kPivotLot));
    join_planes(bytes, lot, served[0]);
    for (std::size_t i = 0; i < open.size(); ++i) open[i] &= ~served[0][i];
    rest = rest.subspan(lot.size());
  }
}

void sift_by_pivots(const ValuePlanes& planes, std::span<const PivotOffsets> pivots,
                    std::span<std::vector<BlockOption>> lacking_by_block) {
  for (Heap first = 0; first < planes.length; first += ValuePlanes::kUnit) {
    const std::uint8_t* const bytes = planes.origin + first / 8;
    alignas(64) UnitWords above{};  // the heaps whose own values are larger
    for (Value value = planes.count; value-- > 0;) {
      alignas(64) UnitWords open = above;
      const auto* const own = reinterpret_cast<const std::uint64_t*>(bytes + value * planes.stride);
      for (std::size_t i = 0; i < above.size(); ++i) above[i] |= own[i];
      if (!any_bit(open)) continue;
      apply_pivots(bytes, pivots[value], open);
      if (!any_bit(open)) continue;
      for (Heap start = first; std::uint64_t word : open) {
        for (; word != 0; word &= word - 1) {
          const std::size_t place = start + std::countr_zero(word);
          lacking_by_block[place / kRowHeaps].push_back(
              {static_cast<Short>(place % kRowHeaps), static_cast<Short>(value)});
        }
        start += 64;
      }
    }
  }
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

#define GRUNDY_SWEEP(Result, name, parameters, ...) \
  HWY_EXPORT(name);                                 \
  Result name parameters { return HWY_DYNAMIC_DISPATCH(name)(__VA_ARGS__); }

GRUNDY_SWEEP(Short, narrow_values, (const Value* values, Heap count, Short* copies), values, count, copies)
GRUNDY_SWEEP(Value, largest_value, (std::span<const Value> values), values)
GRUNDY_SWEEP(void, widen_values, (const Short* values, Heap count, Value* copies), values, count, copies)
GRUNDY_SWEEP(void, cut_to_bytes, (const Short* values, Heap count, Short kept_bits, std::uint8_t* bytes), values, count,
             kept_bits, bytes)
GRUNDY_SWEEP(Heap, count_rare_heaps, (const Classes& classes, Heap first, std::span<const Short> values), classes,
             first, values)
GRUNDY_SWEEP(void, find_own_values, (Moves moves, const Short* own, Range places, std::vector<Heap>& found), moves, own,
             places, found)
GRUNDY_SWEEP(void, find_own_bytes, (ByteMoves moves, const std::uint8_t* own, Range places, std::vector<Heap>& found),
             moves, own, places, found)
GRUNDY_SWEEP(void, find_own_by_splits,
             (const Short* small, Heap count, const Short* large, const Short* own, Range places,
              std::vector<Heap>& found),
             small, count, large, own, places, found)
GRUNDY_SWEEP(bool, splits_give, (const Short* small, const Short* large, Heap count, Short option), small, large, count,
             option)
GRUNDY_SWEEP(Heap, count_open, (std::span<const OpenRow> rows), rows)
GRUNDY_SWEEP(void, mark_moves,
             (Moves moves, std::span<const Heap> shifts, Heap place, std::span<const Short> values, OpenRow* rows),
             moves, shifts, place, values, rows)
HWY_EXPORT(strike_values);
HWY_EXPORT(strike_bytes);
bool strike_wanted(Moves moves, Heap place, std::span<WantedSlot<Short>> slots) {
  return HWY_DYNAMIC_DISPATCH(strike_values)(moves, place, slots);
}
bool strike_wanted(ByteMoves moves, Heap place, std::span<WantedSlot<std::uint8_t>> slots) {
  return HWY_DYNAMIC_DISPATCH(strike_bytes)(moves, place, slots);
}
GRUNDY_SWEEP(void, stamp_stencils,
             (std::span<const SplitStencil> stencils, const Short* own, OpenRow* rows, Short count), stencils, own,
             rows, count)
GRUNDY_SWEEP(void, draw_planes, (const Short* own, Heap count, const ValuePlanes& planes), own, count, planes)
GRUNDY_SWEEP(void, sift_by_pivots,
             (const ValuePlanes& planes, std::span<const PivotOffsets> pivots,
              std::span<std::vector<BlockOption>> lacking),
             planes, pivots, lacking)

}  // namespace grundy
#endif
