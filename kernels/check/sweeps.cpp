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

void copy_as_bytes(const Short* HWY_RESTRICT values, Heap count, std::uint8_t* HWY_RESTRICT copies) {
  for (Heap i = 0; i < count; ++i) copies[i] = static_cast<std::uint8_t>(values[i]);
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

void find_own_bytes(std::span<const MoveOf<std::uint8_t>> moves, const std::uint8_t* own, Range places,
                    std::vector<Heap>& found) {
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
    // The product gathers the lowest bit of each byte in the highest byte.
    for (std::size_t i = 0; i < values.size(); ++i) {
      reinterpret_cast<std::uint8_t*>(&marks[i])[first / 8] =
          std::exchange(words[values[i]], 0) * 0x0102040810204080 >> 56;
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
template <int kSlots>
HWY_INLINE void strike_some(Moves moves, Heap place, WantedSlot* slots, Heap at, std::size_t count) {
  if constexpr (kSlots > 1) {
    if (count < kSlots) return strike_some<kSlots - 1>(moves, place, slots, at, count);
  }
  const TagOf<Short> tag;
  hn::Vec<TagOf<Short>> wanted[kSlots];
  hn::Vec<TagOf<Short>> least[kSlots];
  for_each_of<kSlots>([&](int i) HWY_ATTR {
    wanted[i] = hn::Load(tag, slots[i].values.data() + at);
    least[i] = hn::Set(tag, 1);
  });
#pragma GCC unroll 2
  for (const MoveOf<Short>& move : moves) {
    const auto options = hn::Xor(hn::LoadU(tag, move.others + place + at), hn::Set(tag, move.value));
    for_each_of<kSlots>([&](int i) HWY_ATTR { least[i] = hn::Min(least[i], hn::Xor(options, wanted[i])); });
  }
  for_each_of<kSlots>([&](int i) HWY_ATTR {
    const auto left = hn::IfThenElse(hn::Eq(least[i], hn::Zero(tag)), hn::Set(tag, kNothingWanted), wanted[i]);
    hn::Store(left, tag, slots[i].values.data() + at);
  });
}

bool strike_wanted(Moves moves, Heap place, std::span<WantedSlot> slots) {
  constexpr int kSlots = 7;
  const TagOf<Short> tag;
  const auto nothing = hn::Set(tag, kNothingWanted);
  auto least = nothing;
  for (Heap at = 0; at < kRowHeaps; at += kLanesOf<Short>) {
    const auto load = [&](std::size_t slot) HWY_ATTR { return hn::Load(tag, slots[slot].values.data() + at); };
    std::size_t count = 0;
    while (count < slots.size() && !hn::AllTrue(tag, hn::Eq(load(count), nothing))) ++count;
    for (std::size_t slot = 0; slot < count; slot += kSlots) {
      strike_some<kSlots>(moves, place, &slots[slot], at, count - slot);
    }
    // An insertion sort takes kNothingWanted to the last slots.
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

void stamp_stencils(std::span<const SplitStencil> stencils, const Short* own, OpenRow* rows, Short count) {
  const hn::CappedTag<std::uint8_t, sizeof(OpenRow)> tag;
  for (std::size_t number = 0; number < stencils.size(); ++number) {
    const SplitStencil& stencil = stencils[number];
    const Short* const later = own - stencils[std::min(number + 3, stencils.size() - 1)].distance - (kRowHeaps - 1);

    // Laid against the larger part that lies `distance + k` before the block, the stencil starts at bit k. Options past
    // the last row go to the spare ones in turn, so that no store has to wait for the one before.
    const Short* HWY_RESTRICT const larger = own - stencil.distance - (kRowHeaps - 1);
    alignas(64) std::uint32_t places[kRowHeaps];
    for (Short i = 0; i < kRowHeaps; ++i) {
      places[i] = std::min<Short>(larger[i] ^ stencil.value, count + i % kSpareOpenRows) * sizeof(OpenRow);
    }
    for (Heap k = 0; k < kRowHeaps; k += 32) {
      __builtin_prefetch(later + k);
      for_each_of<32>([&](int i) HWY_ATTR {
        std::uint8_t* const row = reinterpret_cast<std::uint8_t*>(rows) + places[kRowHeaps - 1 - k - i];
        const std::uint8_t* const gaps = &stencil.gaps[i % 8][k / 8 + i / 8];
        for (std::size_t at = 0; at < sizeof(OpenRow); at += hn::MaxLanes(tag)) {
          hn::Store(hn::And(hn::Load(tag, row + at), hn::LoadU(tag, gaps + at)), tag, row + at);
        }
      });
    }
  }
}

void draw_planes(const Short* own, Heap count, const ValuePlanes& planes) {
  constexpr Heap kLanes = kLanesOf<std::uint8_t>;
  const TagOf<std::uint8_t> tag;
  for (Heap first = -planes.depth; first < planes.length; first += ValuePlanes::kUnit) {
    // A value is cut into its low four bits and the rest. Past `count`, the rest is one that no plane has.
    alignas(64) std::uint8_t low[8][ValuePlanes::kUnit];
    alignas(64) std::uint8_t high[8][ValuePlanes::kUnit];
    for (int bit = 0; bit < 8; ++bit) {
      const Heap start = first + bit * planes.length;
      const Heap known = std::clamp<Heap>(count - start, 0, ValuePlanes::kUnit);
      for (Heap i = 0; i < known; ++i) {
        low[bit][i] = own[start + i] % 16;
        high[bit][i] = own[start + i] / 16;
      }
      std::fill(low[bit] + known, low[bit] + ValuePlanes::kUnit, 0);
      std::fill(high[bit] + known, high[bit] + ValuePlanes::kUnit, 255);
    }
    const auto heaps_with = [&](const auto& halves, Heap at, Value half) HWY_ATTR {
      auto bits = hn::Zero(tag);
      for_each_of<8>([&](int bit) HWY_ATTR {
        const auto equal = hn::Eq(hn::Load(tag, halves[bit] + at), hn::Set(tag, half));
        bits = hn::Or(bits, hn::IfThenElseZero(equal, hn::Set(tag, 1 << bit)));
      });
      return bits;
    };
    alignas(64) std::uint8_t with_low[16][ValuePlanes::kUnit];
    for (Value half = 0; half < 16; ++half) {
      for (Heap at = 0; at < ValuePlanes::kUnit; at += kLanes)
        hn::Store(heaps_with(low, at, half), tag, with_low[half] + at);
    }
    for (Value value = 0; value < planes.count; value += 16) {
      for (Heap at = 0; at < ValuePlanes::kUnit; at += kLanes) {
        const auto with_high = heaps_with(high, at, value / 16);
        for_each_of<16>([&](int half) HWY_ATTR {
          std::uint8_t* const bytes = planes.origin + (value + half) * planes.stride + first + at;
          hn::StoreU(hn::And(with_high, hn::Load(tag, with_low[half] + at)), tag, bytes);
        });
      }
    }
  }
}

void sift_by_pivots(const ValuePlanes& planes, std::span<const std::vector<std::int32_t>> pivots,
                    std::span<std::vector<BlockOption>> lacking_by_block) {
  constexpr Heap kLanes = kLanesOf<std::uint8_t>;
  constexpr int kVectors = std::min<Heap>(8, ValuePlanes::kUnit / kLanes);
  const TagOf<std::uint8_t> tag;
  using Bits = std::array<hn::Vec<TagOf<std::uint8_t>>, kVectors>;
  const auto none = [&](const Bits& bits) HWY_ATTR {
    auto any = hn::Zero(tag);
    for_each_of<kVectors>([&](int i) HWY_ATTR { any = hn::Or(any, bits[i]); });
    return hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag)));
  };
  for (Heap at = 0; at < planes.length; at += kVectors * kLanes) {
    const std::uint8_t* const bytes = planes.origin + at;
    Bits above;  // the heaps whose own values are larger
    above.fill(hn::Zero(tag));
    for (Value value = planes.count; value-- > 0;) {
      Bits open = above;
      const std::vector<std::int32_t>& offsets = pivots[value];
      bool closed = none(open);
      for (std::size_t lot = 0; !closed && lot < offsets.size(); lot += kPivotLot) {
        for_each_of<kPivotLot>([&](int pivot) HWY_ATTR {
          const std::uint8_t* const served = bytes + offsets[lot + pivot];
          for_each_of<kVectors>([&](int i)
                                    HWY_ATTR { open[i] = hn::AndNot(hn::LoadU(tag, served + i * kLanes), open[i]); });
        });
        closed = none(open);
      }
      for_each_of<kVectors>([&](int i) HWY_ATTR {
        above[i] = hn::Or(above[i], hn::LoadU(tag, bytes + value * planes.stride + i * kLanes));
      });
      if (closed) continue;
      alignas(64) std::uint64_t words[(kVectors * kLanes + 7) / 8] = {};
      for_each_of<kVectors>(
          [&](int i) HWY_ATTR { hn::Store(open[i], tag, reinterpret_cast<std::uint8_t*>(words) + i * kLanes); });
      for (Heap first = at; std::uint64_t word : words) {
        for (; word != 0; word &= word - 1) {
          const int bit = std::countr_zero(word);
          const std::size_t place = first + bit / 8 + bit % 8 * planes.length;
          lacking_by_block[place / kRowHeaps].push_back(
              {static_cast<Short>(place % kRowHeaps), static_cast<Short>(value)});
        }
        first += 8;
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
GRUNDY_SWEEP(void, copy_as_bytes, (const Short* values, Heap count, std::uint8_t* copies), values, count, copies)
GRUNDY_SWEEP(Heap, count_rare_heaps, (const Classes& classes, Heap first, std::span<const Short> values), classes,
             first, values)
GRUNDY_SWEEP(void, find_own_values, (Moves moves, const Short* own, Range places, std::vector<Heap>& found), moves, own,
             places, found)
GRUNDY_SWEEP(void, find_own_bytes,
             (std::span<const MoveOf<std::uint8_t>> moves, const std::uint8_t* own, Range places,
              std::vector<Heap>& found),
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
GRUNDY_SWEEP(bool, strike_wanted, (Moves moves, Heap place, std::span<WantedSlot> slots), moves, place, slots)
GRUNDY_SWEEP(void, stamp_stencils,
             (std::span<const SplitStencil> stencils, const Short* own, OpenRow* rows, Short count), stencils, own,
             rows, count)
GRUNDY_SWEEP(void, draw_planes, (const Short* own, Heap count, const ValuePlanes& planes), own, count, planes)
GRUNDY_SWEEP(void, sift_by_pivots,
             (const ValuePlanes& planes, std::span<const std::vector<std::int32_t>> pivots,
              std::span<std::vector<BlockOption>> lacking),
             planes, pivots, lacking)

}  // namespace grundy
#endif
