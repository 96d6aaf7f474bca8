#include "kernels/mex/scan/block_scanner.h"

#include "kernels/mex/cost_model.h"

namespace grundy {
namespace {

constexpr Heap kLongestBlock = 4096;

Heap heaps_in_block(int threads, Heap group_heaps) {
  return threads == 1 ? group_heaps : std::min<Heap>(threads * 2 * group_heaps, kLongestBlock);
}

}  // namespace

Heap BlockScanner::block_heaps(int threads) { return heaps_in_block(threads, kStencilHeaps); }

// Stencils need a history in which most values have come in bursts.
void BlockScanner::adapt() {
  if (!cost::scan_takes_stencils(first_, largest_)) {
    stencils_.reset();
  } else if (stencils_ && !stencils_->stale(first_)) {
    stencils_->note_size({values_}, first_);
  } else {
    stencils_.emplace(rules_, PartClass::all(), HistoryView{values_}, first_, first_ / 3 - rules_.last_digit - 1, 1);
  }
}

BlockScanner::Sets BlockScanner::sets_of(Heap heap) {
  const std::size_t words = bound_ / 64;
  const ValueBits all = std::span(sets_).subspan((heap - first_) * 3 * words, 3 * words);
  return {all.first(words), all.subspan(words, words), all.last(words)};
}

void BlockScanner::stamp_group(Range heaps) {
  thread_local OpenRows rows;
  const PartClass parts = PartClass::all();
  const std::span stencils = stencils_->stencils();
  rows.open_all(parts, {values_}, heaps.first, first_, bound_);
  rows.stamp(stencils.first(std::min<std::size_t>(stencils.size(), cost::kStencilsPerValue * largest_)));
  rows.write_by_heap(heaps.size(), sets_of(heaps.first).wanted.data(), 3 * bound_ / 64);
}

void BlockScanner::search_group(Range heaps, bool first_turn, OptionSearch& search) {
  const SplitsInView far{rules_, {values_}, first_};
  std::vector<Query> queries;
  for (Heap heap = heaps.first; heap < heaps.end; ++heap) {
    const Sets sets = sets_of(heap);
    if (first_turn) {
      std::ranges::fill(sets.wanted, ~std::uint64_t{0});
      std::ranges::fill(sets.absent, 0);
    }
    if (lowest_of(sets.wanted) == bound_) continue;
    queries.push_back({heap, sets.wanted});
    // What stays of `wanted` comes back below.
    for (std::size_t word = 0; word < sets.wanted.size(); ++word) sets.unreached[word] &= ~sets.wanted[word];
  }
  if (queries.empty()) return;

  if (first_turn && stencils_) stamp_group(heaps);
  const bool marked_all = first_turn && !stencils_ && search.mark(far, queries, largest_);
  if (!marked_all) search.search(far, queries);
  for (const Query& query : queries) {
    const Sets sets = sets_of(query.heap);
    for (std::size_t word = 0; word < query.open.size(); ++word) sets.unreached[word] |= query.open[word];
    if (marked_all) {
      std::ranges::copy(query.open, sets.absent.begin());
    } else if (const Value lowest = lowest_of(query.open); lowest < bound_) {
      sets.absent[lowest / 64] |= std::uint64_t{1} << lowest % 64;
    }
  }
}

// Returns the end of the heaps that are now proved. Each later heap gets a provisional value: the lowest that no split
// has given so far.
Heap BlockScanner::take_certain(Heap from) {
  const HistoryView history{values_};
  Heap proved = from;
  for (Heap heap = from; heap < end_; ++heap) {
    near_flags_.assign(bound_, 0);
    std::uint8_t* const flags = near_flags_.data();
    for_each_unsplit_option(rules_, history, heap, [&](ShortValue option) { flags[option] = 1; });
    for (const Heap removed : rules_.leave_two) {
      const Heap rest = heap - removed;
      mark_splits(flags, history, rest, 1, std::min(last_part(rules_, rest), rest - first_) + 1);
    }
    const Sets sets = sets_of(heap);
    pack_flags(flags, sets.wanted);
    for (std::size_t word = 0; word < sets.wanted.size(); ++word) {
      sets.wanted[word] = sets.unreached[word] & ~sets.wanted[word];
    }

    const Value guess = lowest_of(sets.wanted);
    const bool searched = guess == bound_ || (sets.absent[guess / 64] >> guess % 64 & 1) != 0;
    if (searched) std::ranges::fill(sets.wanted, 0);
    if (searched && proved == heap) ++proved;
    values_[heap] = static_cast<ShortValue>(heap < proved ? guess : std::min(guess, bound_ - 1));
    if (values_[heap] == bound_) end_ = proved;  // the next heaps need larger sets
  }
  return proved;
}

Heap BlockScanner::prove_block(ShortValue* values, Heap first, Heap end, Value largest, Crew& crew) {
  assert(first < end && largest < OpenValues::kLimit);
  values_ = values;
  first_ = first;
  largest_ = largest;
  bound_ = std::max<Value>(std::bit_ceil(largest + 1), 64);
  adapt();

  // One thread's share at a time: its heaps filter the same splits while those are in L1.
  const Heap group_heaps = stencils_ ? kStencilHeaps : kStencilHeaps / 4;
  end_ = std::min(end, first + heaps_in_block(crew.size(), group_heaps));
  sets_.resize((end_ - first) * 3 * bound_ / 64);

  Heap proved = first;
  for (bool first_turn = true; proved < end_; first_turn = false) {
    crew.for_each(round_up(end_ - proved, group_heaps) / group_heaps, [&](std::int64_t number) {
      const Heap group = proved + number * group_heaps;
      searches_.lend([&](OptionSearch& search) {
        search_group({group, std::min(group + group_heaps, end_)}, first_turn, search);
      });
    });
    proved = take_certain(proved);
  }
  return proved;
}

}  // namespace grundy
