#include "kernels/mex/slots/head.h"

#include <array>
#include <cassert>
#include <vector>

#include "kernels/mex/slots/term_tiles.h"
#include "kernels/support/loaded_shorts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/slots/head.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

// For a term, by its place in its row: the bit of each source's option in the row's two groups.
alignas(kLineBytes) constexpr auto kColumnBits = [] {
  std::array<std::uint8_t, IndexBytes::kRowIndices * HeadTerm::kTableBytes> all{};
  for (int term = 0; term < 16; ++term) {
    for (int source = 0; source < 16; ++source) {
      all[term * HeadTerm::kTableBytes + (term ^ source) / 8 * 16 + source] = 1 << (term ^ source) % 8;
    }
  }
  return all;
}();

// The inner loop, for the rows from `first_row` on, or kRows of them. A group gains the AND of its row and its column.
template <bool kNarrow, int kRows>
HWY_INLINE void mark_some_rows(std::span<const HeadTerm> terms, IndexBytes block, std::span<Group> groups,
                               std::size_t first_row, std::ptrdiff_t count) {
  if constexpr (kRows > 1) {
    if (count < kRows) return mark_some_rows<kNarrow, kRows - 1>(terms, block, groups, first_row, count);
  }
  const ByteTag tag;
  const NibbleMatcher<kRows, kNarrow ? 4 : 0> rows(static_cast<std::uint8_t>(first_row));
  Group* const ours = &groups[2 * first_row];
  for (Heap lane = 0; lane < kSlotHeaps; lane += kByteLanes) {
    Bytes marks[2 * kRows];
#pragma GCC unroll 32
    for (int k = 0; k < 2 * kRows; ++k) marks[k] = hn::Load(tag, ours[k].marks + lane);
    for (const HeadTerm& term : terms) {
      const Bytes low = in_register(hn::LoadU(tag, block.low + lane + term.source));
      const Bytes column = hn::And(low, hn::Set(tag, 15));
      const Bytes even = NibbleTable(&kColumnBits[term.table]).within(column);
      const Bytes odd = NibbleTable(&kColumnBits[term.table] + 16).within(column);
      const Bytes row =
          kNarrow ? rows.key(hn::Xor(low, spread_lanes(tag, term.low)))
                  : rows.key(hn::Xor(hn::LoadU(tag, block.row + lane + term.source), spread_lanes(tag, term.row)));
#pragma GCC unroll 16
      for (int k = 0; k < kRows; ++k) {
        const Bytes in_row = rows.matches(row, k);
        add_common_bits(marks[2 * k], in_row, even);
        add_common_bits(marks[2 * k + 1], in_row, odd);
      }
    }
#pragma GCC unroll 32
    for (int k = 0; k < 2 * kRows; ++k) hn::Store(marks[k], tag, ours[k].marks + lane);
  }
}

template <bool kNarrow>
HWY_NOINLINE void mark_all_rows(std::span<const HeadTerm> terms, IndexBytes block, std::span<Group> groups) {
  constexpr int kMostAtOnce = kByteLanes == 64 ? 12 : kByteLanes > 1 ? 5 : 1;  // their marks stay in registers
  const auto mark = [&](auto tile, std::size_t first, std::ptrdiff_t count)
                        HWY_ATTR { mark_some_rows<kNarrow, kMostAtOnce>(tile, block, groups, first, count); };
  in_tiles<kMostAtOnce>(terms, std::ssize(groups) / 2, mark);
}

void mark_rows(std::span<const HeadTerm> terms, IndexBytes block, std::span<Group> groups, bool narrow) {
  assert(groups.size() % 2 == 0 && 8 * groups.size() <= (narrow ? 256 : IndexBytes::kIndicesInRows));
  std::ranges::fill(groups, Group{});
  narrow ? mark_all_rows<true>(terms, block, groups) : mark_all_rows<false>(terms, block, groups);
}

constexpr Heap kScatterLanes = 16;  // so few that their flags stay in L1

// Sets the flag of each option in each lane. Those past `indices` all share the next index.
HWY_INLINE void scatter_lanes(std::span<const HeadTerm> terms, const ShortValue* block, Value indices,
                              std::uint8_t* flags) {
  constexpr std::size_t kTermsAtOnce = 64;
  const hn::CappedTag<ShortValue, kScatterLanes> tag;
  for (std::size_t first = 0; first < terms.size(); first += kTermsAtOnce) {
    // The options are doubled, since an x86 address can be scaled by 8 at no cost.
    alignas(kLineBytes) ShortValue options[kTermsAtOnce * kScatterLanes];
    ShortValue* end = options;
    for (const HeadTerm& term : terms.subspan(first, std::min(kTermsAtOnce, terms.size() - first))) {
      for (Heap lane = 0; lane < kScatterLanes; lane += hn::MaxLanes(tag), end += hn::MaxLanes(tag)) {
        const auto option = hn::Xor(hn::LoadU(tag, block + lane + term.source), spread_lanes(tag, term.whole));
        hn::Store(hn::ShiftLeft<1>(hn::Min(option, hn::Set(tag, static_cast<ShortValue>(indices)))), tag, end);
      }
    }
    // The terms are taken in twos, and an odd one twice.
    static_assert(LoadedShorts::kCount == 2 * kScatterLanes);
    if ((end - options) % LoadedShorts::kCount != 0) std::copy(end - kScatterLanes, end, end);
    for (const ShortValue* next = options; next < end; next += LoadedShorts::kCount) {
      const LoadedShorts two_terms(next);
#pragma GCC unroll 32
      for (int i = 0; i < LoadedShorts::kCount; ++i)
        flags[kScatterLanes / 2 * two_terms[i] + i % kScatterLanes] = kFullGroup;
    }
  }
}

void scatter_marks(std::span<const HeadTerm> terms, IndexBytes block, std::span<Group> groups) {
  thread_local std::vector<std::uint8_t> table;
  for (Heap first = 0; first < kSlotHeaps; first += kScatterLanes) {
    table.assign((8 * groups.size() + 1) * kScatterLanes, 0);
    scatter_lanes(terms, block.whole + first, 8 * groups.size(), table.data());
    const hn::CappedTag<std::uint8_t, kScatterLanes> tag;
    for (Heap lane = 0; lane < kScatterLanes; lane += hn::MaxLanes(tag)) {
      const std::uint8_t* row = table.data() + lane;
      for (Group& group : groups) {
        auto marks = hn::Zero(tag);
        for (int member = 0; member < 8; ++member, row += kScatterLanes) {
          marks = hn::OrAnd(marks, hn::LoadU(tag, row), hn::Set(tag, static_cast<std::uint8_t>(1 << member)));
        }
        hn::StoreU(marks, tag, group.marks + first + lane);
      }
    }
  }
}

// The loads for the last lanes run on into the next group. That is harmless, as those lanes are filled.
void share_marks(std::span<const Heap> shifts, std::span<Group> groups) {
  const ByteTag tag;
  const Bytes last_whole = hn::Set(tag, static_cast<std::uint8_t>(kSlotHeaps - 1 - std::ranges::max(shifts)));
  for (Heap lane = 0; lane < kSlotHeaps; lane += kByteLanes) {
    const Bytes lacking = hn::VecFromMask(tag, hn::Gt(hn::Iota(tag, static_cast<std::uint8_t>(lane)), last_whole));
    for (Group& group : groups) {
      std::uint8_t* const own = reinterpret_cast<std::uint8_t*>(&group) + lane;
      Bytes marks = lacking;
      for (const Heap shift : shifts) marks = hn::Or(marks, hn::LoadU(tag, own + shift));
      hn::Store(marks, tag, own);
    }
  }
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(void, mark_rows,
                (std::span<const HeadTerm> terms, IndexBytes block, std::span<Group> groups, bool narrow), terms, block,
                groups, narrow)
GRUNDY_DISPATCH(void, scatter_marks, (std::span<const HeadTerm> terms, IndexBytes block, std::span<Group> groups),
                terms, block, groups)
GRUNDY_DISPATCH(void, share_marks, (std::span<const Heap> shifts, std::span<Group> groups), shifts, groups)

}  // namespace grundy
#endif
