#include "kernels/mex/scan/block_scanner.h"

#include <cmath>
#include <numeric>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/space/split_search.h"
#include "kernels/support/packing.h"

namespace grundy {
namespace {

constexpr Heap kShortestGroup = 32;
constexpr Heap kLongestGroup = 512;
constexpr Heap kLongestChoice = 4096;  // heaps that one choice of parts serves, unless blocks are long
constexpr int kWantedChecked = 3;      // values that are tried on the near splits before a search

// The best length for a block. In a longer one, near splits would overturn too many searches. Also, a sweep proves only
// a few hundred heaps, so the cost of sweeps grows with the block, while that of the search grows with the history.
Heap fitting_block(Heap first) { return std::min(first / 96, static_cast<Heap>(8 * std::sqrt(first))); }

Heap heaps_in_group(Heap first, int members) {
  const auto fitting = static_cast<Heap>(std::bit_floor<std::uint64_t>(fitting_block(first) / members));
  return std::clamp(fitting, members == 1 ? kLongestGroup / 2 : kShortestGroup, kLongestGroup);
}

bool has_value(ValueBits set, Value value) { return (set[value / 64] >> value % 64 & 1) != 0; }

}  // namespace

int BlockScanner::busy_members(Heap first, int members) {
  return static_cast<int>(std::clamp<Heap>(2 * fitting_block(first) / kShortestGroup, 1, members));
}

Heap BlockScanner::block_heaps(Heap first, int members) {
  return busy_members(first, members) * heaps_in_group(first, members);
}

// The first choices follow each other quickly. Choosing is serial, so the later ones serve several blocks.
void BlockScanner::choose_parts(Heap own_heaps) {
  // Without vectors, marking a split is cheaper than filtering it.
  if (filter_lanes() == 1 || !cost::scan_takes_useful_parts(first_, std::ssize(rules_.leave_two), largest_)) {
    marked_.reset();
  } else if (!marked_ || choice_served_ >= choice_lasts_) {
    marked_.emplace(useful_.choose(rules_, first_, largest_), values_);
    const Heap longest = std::max(std::min(first_ / 2, kLongestChoice), 4 * own_heaps);
    choice_lasts_ = std::min(std::max({choice_lasts_ * 3 / 2, own_heaps, UsefulParts::kSampledHeaps}), longest);
    choice_served_ = 0;
  }
  choice_served_ += own_heaps;
}

// The sampled heaps keep to no phase.
bool BlockScanner::is_sampled(Heap heap) const {
  return marked_ &&
         (static_cast<std::uint64_t>(heap) * 0x9E3779B97F4A7C15 >> 32) % choice_lasts_ < UsefulParts::kSampledHeaps;
}

std::vector<Range> BlockScanner::own_groups(Range block, const Share& share) const {
  std::vector<Range> groups;
  for (Heap heap = block.first; heap < block.end; heap += group_heaps_) {
    if (share.has_member((heap - block.first) / group_heaps_))
      groups.push_back(overlap({heap, heap + group_heaps_}, block));
  }
  return groups;
}

BlockScanner::Sets BlockScanner::sets_of(Heap heap) {
  const std::size_t words = bound_ / 64;
  const ValueBits all =
      std::span(sets_.data(), sets_.capacity()).subspan((heap - own_groups_.front().first) * 3 * words, 3 * words);
  return {all.first(words), all.subspan(words, words), all.last(words)};
}

bool BlockScanner::has_near_option(HistoryView history, Heap heap, Value option) const {
  bool unsplit = false;
  for_each_unsplit_option(rules_, history, heap, [&](ShortValue reached) { unsplit |= reached == option; });
  return unsplit || std::ranges::any_of(rules_.leave_two, [&](Heap removed) {
           const Heap rest = heap - removed;
           const Heap count = std::min(last_part(rules_, rest), rest - first_);
           return count > 0 &&
                  find_split(history.at(1), history.at(rest - 1), count, static_cast<ShortValue>(option)) < count;
         });
}

// Chooses the values that the next search looks for, and moves them from `unreached` to `wanted`. They start at the
// heap's guess. Only the first few are examined: one that a near split gives is left out, and one that is known to be
// absent ends the choice.
void BlockScanner::choose_wanted(Heap heap) {
  const Sets sets = sets_of(heap);
  std::ranges::copy(sets.unreached, sets.wanted.begin());
  Value value = lowest_of(sets.wanted);
  for (int kept = 0; value < bound_ && kept < kWantedChecked; value = lowest_of(sets.wanted, value + 1)) {
    if (value < values_[heap] || (value > values_[heap] && has_near_option({values_}, heap, value))) {
      sets.wanted[value / 64] &= ~(std::uint64_t{1} << value % 64);
    } else if (has_value(sets.absent, value)) {
      sets.wanted[value / 64] &= (std::uint64_t{1} << value % 64) - 1;
      std::ranges::fill(sets.wanted.subspan(value / 64 + 1), 0);
    } else {
      ++kept;
    }
  }
  clear_all_of(sets.unreached, sets.wanted);
}

void BlockScanner::search_heaps(std::span<const Heap> heaps, bool first_turn, OptionSearch& search) {
  const SplitsInView far{rules_, {values_}, first_};
  std::vector<Query> queries;
  std::vector<Find> finds;
  for (const Heap heap : heaps) {
    const Sets sets = sets_of(heap);
    if (first_turn) {
      std::ranges::fill(sets.unreached, 0);
      std::ranges::fill(sets.absent, 0);
      std::ranges::fill(sets.wanted, ~std::uint64_t{0});
    } else {
      choose_wanted(heap);
    }
    queries.push_back({heap, sets.wanted, sets.absent, first_turn && is_sampled(heap) ? &finds : nullptr});
  }
  if (!marked_) {
    search.mark(far, queries, kMaxHeap);
  } else {
    if (first_turn) marked_->mark(far, queries);
    search.search(far, queries);
  }
  useful_.note(finds, std::ranges::count(queries, &finds, &Query::finds));
  for (const Query& query : queries) {
    const ValueBits unreached = sets_of(query.heap).unreached;
    for (std::size_t word = 0; word < query.open.size(); ++word) unreached[word] |= query.open[word];
    if (!marked_) std::ranges::copy(query.open, query.absent.begin());
  }
}

// Searches the far splits of the heaps whose guess is unsure. Heaps that are searched together share the cost of
// cutting each tile into bytes, so each thread gets as long a lot of them as possible.
void BlockScanner::search_unsure(bool first_turn, int threads) {
  std::vector<Heap> heaps;
  for (const Range group : own_groups_) {
    for (Heap heap = std::max(group.first, proved_); heap < std::min(group.end, end_); ++heap) {
      if (unsure_[heap - first_] != 0) heaps.push_back(heap);
    }
  }
  const Heap longest = (std::ssize(heaps) + threads - 1) / threads;
  std::vector<std::span<const Heap>> lots;
  for (auto next = heaps.begin(); next != heaps.end(); next += std::ssize(lots.back())) {
    lots.emplace_back(next,
                      std::lower_bound(next, next + std::min(longest, heaps.end() - next), *next + kMostHeapsApart));
  }
  parallel_for(threads, std::ssize(lots), [&](std::int64_t lot) {
    searches_.lend([&](OptionSearch& search) { search_heaps(lots[lot], first_turn, search); });
  });
}

// Guesses each heap of the group again, and writes the changes into `news`. It works on a copy of the values that near
// splits read, so that the group sees its own new guesses and no other group's.
void BlockScanner::sweep_group(Range group, std::string& news) {
  news.clear();
  if (group.size() <= 0) return;
  thread_local std::vector<ShortValue> copy;
  const Heap window_first = std::max<Heap>(first_ - rules_.last_digit, 0);
  const Heap prefix_end = std::min(group.end - first_, window_first);
  copy.assign(values_, values_ + prefix_end);
  copy.insert(copy.end(), values_ + window_first, values_ + group.end);
  const HistoryView history{copy.data(), prefix_end, window_first};
  for (Heap heap = group.first; heap < group.end; ++heap) {
    const Sets sets = sets_of(heap);
    Value value = lowest_of(sets.unreached);
    while (value < bound_ && has_near_option(history, heap, value)) value = lowest_of(sets.unreached, value + 1);
    history[heap] = static_cast<ShortValue>(value);
    const Guess guess{static_cast<std::int32_t>(heap - first_), history[heap],
                      value < bound_ && !has_value(sets.absent, value)};
    if (guess.value != values_[heap] || guess.unsure != unsure_[guess.place]) put_field(news, guess);
  }
}

// Sweeps this rank's groups. Returns the guesses of all ranks that differ from the last sweep's, in order of heaps.
std::string BlockScanner::new_guesses(const Share& share) {
  parallel_for(share.threads, std::ssize(own_groups_), [&](std::int64_t number) {
    sweep_group(overlap(own_groups_[number], {proved_, end_}), news_[number]);
  });
  return share.gather(std::accumulate(news_.begin(), news_.end(), std::string()));
}

// Sweeps once, and returns how many guessed values changed. A sure guess is proved if all guesses before it are proved,
// and its group read none that has since changed.
Heap BlockScanner::sweep(const Share& share) {
  const std::string news = new_guesses(share);
  Heap changed = 0;
  Heap read_right_end = end_;
  for (std::string_view rest = news; !rest.empty();) {
    Guess guess;
    take_field(rest, guess);
    unsure_count_ += guess.unsure - std::exchange(unsure_[guess.place], guess.unsure);
    if (std::exchange(values_[first_ + guess.place], guess.value) != guess.value && changed++ == 0) {
      read_right_end = first_ + round_up(guess.place + 1, group_heaps_);
    }
  }
  while (proved_ < std::min(end_, read_right_end) && unsure_[proved_ - first_] == 0) {
    if (values_[proved_++] == bound_) end_ = proved_;  // the next heaps need larger sets
  }
  return changed;
}

// A search costs far more than a sweep, so it waits until few guesses change.
void BlockScanner::take_turns(const Share& share) {
  for (bool first_turn = true; proved_ < end_; first_turn = false) {
    search_unsure(first_turn, share.threads);
    for (Heap changed = sweep(share); proved_ < end_ && 2 * changed > unsure_count_;) changed = sweep(share);
  }
}

Heap BlockScanner::prove_block(ShortValue* values, Heap first, Heap end, Value largest, const Share& share) {
  assert(first < end && largest < OpenValues::kLimit);
  values_ = values;
  first_ = proved_ = first;
  largest_ = largest;
  bound_ = std::max<Value>(std::bit_ceil(largest + 1), 64);
  group_heaps_ = heaps_in_group(first, share.members);
  const Heap length = busy_members(first, share.members) * group_heaps_;
  end_ = std::min(end, first + length);

  own_groups_ = own_groups({first, end_}, share);
  choose_parts(std::ssize(own_groups_) * group_heaps_);
  const Heap words = std::ssize(own_groups_) * group_heaps_ * 3 * bound_ / 64;
  if (words > sets_.capacity()) sets_.reallocate(words);
  news_.resize(own_groups_.size());
  unsure_.assign(end_ - first, 1);
  unsure_count_ = end_ - first;
  std::fill(values + first, values + end_, 0);  // all ranks must start from the same guesses
  Crew::lead(share.threads, [&](Crew& /*crew*/) { take_turns(share); });
  return proved_;
}

}  // namespace grundy
