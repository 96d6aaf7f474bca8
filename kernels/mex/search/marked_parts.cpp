#include "kernels/mex/search/marked_parts.h"

#include <cstring>

namespace grundy {
namespace {

constexpr Heap kRestsMarked = 8;
constexpr Heap kPartsFetchedAhead = 24;
constexpr Heap kFlagsApart = OpenValues::kLimit + 512;  // so that the rests' flags of one value share no cache set

}  // namespace

MarkedParts::MarkedParts(std::span<const Heap> parts, const ShortValue* values) {
  for (const Heap part : parts) parts_.push_back({part, values[part] * std::uint64_t{0x0001000100010001}});
  parts_.resize(parts_.size() + kPartsFetchedAhead, parts_.back());
}

void MarkedParts::mark_rests(Range parts, const ShortValue* at_first_rest, std::uint8_t* flags) const {
  const std::span all = std::span(parts_).first(parts_.size() - kPartsFetchedAhead);
  const auto from = [&](Heap heap) { return std::to_address(std::ranges::lower_bound(all, heap, {}, &Part::heap)); };
  for (const Part *part = from(parts.first), *const end = from(parts.end); part < end; ++part) {
    __builtin_prefetch(at_first_rest - part[kPartsFetchedAhead].heap);
    std::uint64_t options[kRestsMarked / 4];
    for (int word = 0; word < kRestsMarked / 4; ++word) {
      std::memcpy(&options[word], at_first_rest - part->heap + 4 * word, sizeof options[word]);
      options[word] ^= part->four_values;
    }
#pragma GCC unroll 8
    for (int rest = 0; rest < kRestsMarked; ++rest) {
      flags[rest * kFlagsApart + (options[rest / 4] >> 16 * (rest % 4) & 0xffff)] = 1;
    }
  }
}

void MarkedParts::mark(const SplitsInView& splits, std::span<const Query> queries) const {
  thread_local std::vector<std::uint8_t> flags(kRestsMarked * kFlagsApart);
  std::vector<std::uint64_t> marked(queries.front().open.size());
  const std::vector<Heap>& removals = splits.rules.leave_two;
  const auto queries_of = [&](Range heaps) {
    return std::span(std::ranges::lower_bound(queries, heaps.first, {}, &Query::heap),
                     std::ranges::lower_bound(queries, heaps.end, {}, &Query::heap));
  };
  Heap next_rest = splits.rules.smallest_split;
  for (auto removed = removals.rbegin(); removed != removals.rend(); ++removed) {
    next_rest = std::max(next_rest, queries.front().heap - *removed);
    for (; next_rest <= queries.back().heap - *removed; next_rest += kRestsMarked) {
      const Range rests{next_rest, next_rest + kRestsMarked};
      for (Heap i = 0; i < kRestsMarked; ++i) std::fill_n(&flags[i * kFlagsApart], 64 * marked.size(), 0);

      // Both parts must be known for each of these rests, and the rules may forbid equal ones.
      const Range parts{splits.first_part(rests.end - 1), std::min(rests.first, splits.known_end)};
      const Range equal = splits.rules.unequal ? Range{rests.first / 2, rests.end / 2 + 1} : Range{};
      for (const Range some : {overlap(parts, {0, equal.first}), overlap(parts, {equal.end, parts.end})})
        mark_rests(some, splits.history.data + rests.first, flags.data());

      for (Heap rest = rests.first; rest < rests.end; ++rest) {
        pack_flags(&flags[(rest - rests.first) * kFlagsApart], marked);
        for (const Heap counters : removals) {
          for (const Query& query : queries_of({rest + counters, rest + counters + 1}))
            clear_all_of(query.open, marked);
        }
      }
    }
  }
}

}  // namespace grundy
