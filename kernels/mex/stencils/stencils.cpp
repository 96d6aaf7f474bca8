#include "kernels/mex/stencils/stencils.h"

#include <bit>
#include <cstring>

#include "kernels/support/loaded_shorts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/stencils/stencils.cpp"
#include <hwy/foreach_target.h>

#include "kernels/mex/space/dense_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

using RowTag = hn::CappedTag<std::uint64_t, kStencilHeaps / 64>;
constexpr Heap kRowBytes = 8 * hn::MaxLanes(RowTag());
constexpr Heap kLot = LoadedShorts::kCount;
static_assert(kLot == OpenRows::kSpareRows);
using RowNumbers = std::array<ShortValue, kStencilHeaps>;  // for each larger part

HWY_INLINE hn::Vec<RowTag> load_row(const std::uint8_t* bytes) {
#if HWY_TARGET == HWY_SCALAR
  return load_words(bytes);
#else
  return hn::BitCast(RowTag(), hn::LoadU(hn::Repartition<std::uint8_t, RowTag>(), bytes));
#endif
}

HWY_INLINE Heap sources_back(const Stencil& stencil) { return stencil.distance + kStencilHeaps - 1; }

// For a lot of the larger parts that the stencil is laid against, counted from the furthest, finds the rows of the
// options that the two give. A rare part gets a spare row.
HWY_INLINE void number_rows(const OpenRows::Block& block, const Stencil& stencil, Heap first, RowNumbers& numbers) {
  const Heap source = block.first - sources_back(stencil) + first;
  const ShortValue* const sources = block.first_value + (source - block.first);
  for_each_vector(block.dense, source, kLot, [&](auto tag, const auto& lanes, Heap place) HWY_ATTR {
    const auto values = hn::LoadU(tag, sources + place);
    const auto row = hn::Or(hn::Xor(lanes.index_of(values), hn::Set(tag, stencil.index)), lanes.rare(values));
    const auto spare = hn::Add(hn::Iota(tag, static_cast<ShortValue>(place)), hn::Set(tag, block.row_count));
    hn::StoreU(hn::Min(row, spare), tag, &numbers[first + place]);
  });
}

// Calls `visit` with the words of a row and the gaps that fall on them, and `finish` after each stencil. The stores
// leave the other units idle, so those number the next stencil's rows meanwhile.
template <class Visit, class Finish>
HWY_INLINE void lay_stencils(const OpenRows::Block block, std::span<const Stencil> stencils, Visit visit,
                             Finish finish) {
  constexpr std::size_t kFetchedAhead = 4;
  auto* const rows = reinterpret_cast<std::uint8_t*>(block.rows);
  alignas(kLineBytes) RowNumbers numbers;
  for (Heap first = 0; first < kStencilHeaps && !stencils.empty(); first += kLot) {
    number_rows(block, stencils[0], first, numbers);
  }
  for (std::size_t number = 0; number < stencils.size(); ++number) {
    const Stencil& stencil = stencils[number];
    const auto ahead = [&](std::size_t by) { return &stencils[std::min(number + by, stencils.size() - 1)]; };
    const ShortValue* const later_values = block.first_value - sources_back(*ahead(kFetchedAhead));
    for (Heap first = 0; first < kStencilHeaps; first += kLot) {
      __builtin_prefetch(later_values + first);
      __builtin_prefetch(ahead(2)->gaps[first / kLot]);
      const LoadedShorts lot(&numbers[first]);
      number_rows(block, *ahead(1), first, numbers);
      const Heap byte = (kStencilHeaps - kLot - first) / 8;
#pragma GCC unroll 32
      for (int i = 0; i < kLot; ++i) {
        const int shift = kLot - 1 - i;
        std::uint8_t* const row = rows + lot[i] * sizeof(OpenRows::Row);
        for (Heap at = 0; at < kStencilHeaps / 8; at += kRowBytes) {
          visit(row + at, load_row(&stencil.gaps[shift % 8][byte + shift / 8 + at]));
        }
      }
    }
    finish(number);
  }
}

void stamp_rows(const OpenRows::Block& block, std::span<const Stencil> stencils) {
  const auto close = [](std::uint8_t* row, hn::Vec<RowTag> gaps) HWY_ATTR {
    hn::Store(hn::And(load_row(row), gaps), RowTag(), reinterpret_cast<std::uint64_t*>(row));
  };
  lay_stencils(block, stencils, close, [](std::size_t) {});
}

// A stencil's gain is the number of words in which it would close a bit. That is cheaper than counting the bits.
void try_out_rows(const OpenRows::Block& block, std::span<const Stencil> stencils, std::span<int> gains) {
  const RowTag tag;
  auto misses = hn::Zero(tag);
  const auto count = [&](const std::uint8_t* row, hn::Vec<RowTag> gaps) HWY_ATTR {
    misses = hn::Sub(misses, hn::VecFromMask(tag, hn::Eq(hn::AndNot(gaps, load_row(row)), hn::Zero(tag))));
  };
  lay_stencils(block, stencils, count, [&](std::size_t number) HWY_ATTR {
    gains[number] = static_cast<int>(kStencilHeaps * kStencilHeaps / 64 - hn::GetLane(hn::SumOfLanes(tag, misses)));
    misses = hn::Zero(tag);
  });
}

OpenRows::Count count_rows(std::span<const OpenRows::Row> rows) {
  OpenRows::Count count;
  OpenRows::Row any{};
  for (const OpenRows::Row& row : rows) {
    for (std::size_t word = 0; word < any.heaps.size(); ++word) {
      count.options += std::popcount(row.heaps[word]);
      any.heaps[word] |= row.heaps[word];
    }
  }
  for (const std::uint64_t word : any.heaps) count.heaps += std::popcount(word);
  return count;
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(void, stamp_rows, (const OpenRows::Block& block, std::span<const Stencil> stencils), block, stencils)
GRUNDY_DISPATCH(void, try_out_rows,
                (const OpenRows::Block& block, std::span<const Stencil> stencils, std::span<int> gains), block,
                stencils, gains)
GRUNDY_DISPATCH(OpenRows::Count, count_rows, (std::span<const OpenRows::Row> rows), rows)

Stencil::Stencil(const OctalRules& rules, const DenseIndex& dense, HistoryView history, Heap first_distance,
                 Value of_index)
    : distance(first_distance), index(static_cast<ShortValue>(of_index)) {
  constexpr Heap kWords = 2 * kStencilHeaps / 64;
  std::uint64_t found[kWords + 1] = {};
  const Value values[] = {dense.common_value(0, index), dense.common_value(1, index)};
  for (const Heap removed : rules.leave_two) {
    for (Heap bit = std::max<Heap>(removed + 1 - distance, 0); bit < 64 * kWords; ++bit) {
      const Heap part = distance + bit - removed;
      found[bit / 64] |= std::uint64_t{history.data[part] == values[part & 1]} << bit % 64;
    }
  }
  for (int shift = 0; shift < 8; ++shift) {
    for (Heap word = 0; word < kWords; ++word) {
      const std::uint64_t shifted = ~(found[word] >> shift | found[word + 1] << 1 << (63 - shift));
      std::memcpy(&gaps[shift][8 * word], &shifted, 8);
    }
  }
}

void OpenRows::open(const DenseIndex& dense, HistoryView history, Range heaps) {
  assert(heaps.size() <= kStencilHeaps);
  std::array<Value, kStencilHeaps> limits{};
  for (Heap i = 0; i < heaps.size(); ++i) limits[i] = dense.rare_below(heaps.first + i, history[heaps.first + i]);
  const Value count = std::ranges::max(limits);
  rows_.assign(count + kSpareRows, {});
  for (Heap i = 0; i < heaps.size(); ++i) {
    if (limits[i] > 0) rows_[limits[i] - 1].heaps[i / 64] |= std::uint64_t{1} << i % 64;
  }
  for (Value index = count; index-- > 0;) {
    for (Heap word = 0; word < kStencilHeaps / 64; ++word) rows_[index].heaps[word] |= rows_[index + 1].heaps[word];
  }
  block_ = {dense, heaps.first, history.at(heaps.first), rows_.data(), static_cast<ShortValue>(count)};
}

void OpenRows::stamp(std::span<const Stencil> stencils) { stamp_rows(block_, stencils); }
void OpenRows::try_out(std::span<const Stencil> stencils, std::span<int> gains) {
  try_out_rows(block_, stencils, gains);
}
OpenRows::Count OpenRows::count() const { return count_rows(rows()); }

}  // namespace grundy
#endif
