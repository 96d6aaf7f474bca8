#include "kernels/mex/scan/block_scanner.h"

#include <cstring>

#include "kernels/mex/cost_model.h"

namespace grundy {
namespace {

constexpr Heap kLongestBlock = 4096;
constexpr Heap kGroupHeaps = 16;  // one thread's share at a time: they filter the same splits while those are in L1

bool is_empty(const BandSet& set) { return (set[0] | set[1]) == 0; }

}  // namespace

Heap BlockScanner::block_heaps(int threads) {
  return threads == 1 ? 2 * kGroupHeaps : std::min<Heap>(threads * 4 * kGroupHeaps, kLongestBlock);
}

BlockScanner::Sets BlockScanner::sets_of(Heap heap) {
  std::uint64_t* const first = sets_.data() + (heap - first_) * 3 * words_;
  return {first, first + words_, first + 2 * words_};
}

void BlockScanner::prepare_classes() {
  if (classes_mask_ == rare_->mask && common_[0].size() == words_) return;
  classes_mask_ = rare_->mask;
  for (const int parity : {0, 1}) {
    common_[parity].assign(words_, 0);
    for (Value value = 0; value < bound_; ++value) {
      common_[parity][value / 64] |= std::uint64_t{classes_mask_.is_common(parity, value)} << value % 64;
    }
  }
}

// Marks some far splits of `rest`, and every one that has a rare part.
void BlockScanner::mark_rest(Heap rest, std::uint8_t* flags) const {
  const ShortValue* const values = values_;
  const Heap least_part = std::max<Heap>(1, rest - first_ + 1);
  if (rare_ != nullptr) {
    const auto mark = [&](Heap from, Heap to) { mark_rare_splits(flags, *rare_, values + rest, from, to); };
    if (rules_.unequal && rest % 2 == 0) {
      mark(least_part, rest / 2);
      mark(std::max(least_part, rest / 2 + 1), rest);
    } else {
      mark(least_part, rest);
    }
  }
  const Heap end = std::min<Heap>(last_part(rules_, rest) + 1, least_part + 2 * Heap{bound_});
  mark_splits(flags, values, rest, least_part, end);
}

void BlockScanner::mark_group(Heap first, Heap end) {
  std::fill(sets_of(first).reached, sets_of(end).reached, 0);
  thread_local std::vector<std::uint8_t> flags;
  const auto& removals = rules_.leave_two;
  for (Heap rest = std::max(rules_.smallest_split, first - removals.back()); rest < end - removals.front(); ++rest) {
    auto removal = std::ranges::lower_bound(removals, first - rest);
    if (rest + *removal >= end) continue;
    flags.assign(bound_, 0);
    mark_rest(rest, flags.data());
    for (; removal != removals.end() && rest + *removal < end; ++removal) {
      add_flags(flags.data(), bound_, sets_of(rest + *removal).reached);
    }
  }
  for (Heap heap = first; heap < end; ++heap) {
    const Sets sets = sets_of(heap);
    for (Value word = 0; word < words_; ++word) {
      (rare_ != nullptr ? sets.absent : sets.wanted)[word] =
          ~sets.reached[word] & (rare_ != nullptr ? common_[heap & 1][word] : ~std::uint64_t{0});
    }
  }
}

// Leaves in open[heap - first] the values that no far split gives.
void BlockScanner::filter_band(Heap first, Heap end, Value band, std::span<BandSet> open) const {
  const auto& removals = rules_.leave_two;
  const Heap tile = l1_bytes() / 6 / SplitBytes::kPadding * SplitBytes::kPadding;
  for (Heap from = 0; 2 * from < end && !std::ranges::all_of(open, is_empty); from += tile) {
    for (Heap rest = std::max(rules_.smallest_split, first - removals.back()); rest < end - removals.front(); ++rest) {
      const std::span users(std::ranges::lower_bound(removals, first - rest),
                            std::ranges::lower_bound(removals, end - rest));
      BandSet wanted = {};
      for (const Heap removed : users) {
        for (const int word : {0, 1}) wanted[word] |= open[rest + removed - first][word];
      }
      if (is_empty(wanted)) continue;
      const Heap least_part = std::max({from, Heap{1}, rest - first_ + 1});
      const Heap end_part = std::min(from + tile, last_part(rules_, rest) + 1);
      if (least_part >= end_part) continue;
      strike_splits(bytes_, rest, least_part, end_part, band, wanted);
      for (const Heap removed : users) {
        for (const int word : {0, 1}) open[rest + removed - first][word] &= wanted[word];
      }
    }
  }
}

// Settles each heap's wanted values, band by band, until one of them turns out to be absent.
void BlockScanner::filter_group(Heap first, Heap end) {
  std::array<bool, kGroupHeaps> done = {};
  for (Value word = 0; word < words_; word += 2) {
    std::array<BandSet, kGroupHeaps> open = {};
    for (Heap heap = first; heap < end; ++heap) {
      if (!done[heap - first]) std::copy_n(sets_of(heap).wanted + word, 2, open[heap - first].begin());
    }
    filter_band(first, end, word / 2, open);
    for (Heap heap = first; heap < end; ++heap) {
      if (done[heap - first]) continue;
      const Sets sets = sets_of(heap);
      for (const Value i : {0U, 1U}) {
        sets.absent[word + i] |= open[heap - first][i];
        sets.reached[word + i] |= sets.wanted[word + i] & ~open[heap - first][i];
      }
      done[heap - first] = !is_empty(open[heap - first]);
    }
  }
}

// Returns the end of the heaps that are now proved. Each later heap gets a provisional value, and in `wanted` the
// smaller values that the next parallel pass must decide.
Heap BlockScanner::take_certain(Heap from) {
  ShortValue* const values = values_;
  std::uint8_t* const flags = near_flags_.data();
  Heap proved = from;
  for (Heap heap = from; heap < end_; ++heap) {
    std::memset(flags, 0, bound_);
    for_each_unsplit_option(rules_, {values}, heap, [&](ShortValue option) { flags[option] = 1; });
    for (const Heap removed : rules_.leave_two) {
      const Heap rest = heap - removed;
      mark_splits(flags, values, rest, 1, std::min(last_part(rules_, rest), rest - first_) + 1);
    }
    const Sets sets = sets_of(heap);
    std::uint64_t* const options = sets.wanted;
    std::copy_n(sets.reached, words_, options);
    add_flags(flags, bound_, options);

    Value guess = bound_;
    bool certain = proved == heap;
    for (Value word = 0; word < words_; ++word) {
      const std::uint64_t open = guess == bound_ ? ~options[word] : 0;
      const std::uint64_t absent = open & sets.absent[word];
      if (absent != 0) guess = word * 64 + std::countr_zero(absent);
      sets.wanted[word] = open & ~absent & (absent - 1);
      certain &= sets.wanted[word] == 0;
    }
    if (certain) ++proved;
    values[heap] = static_cast<ShortValue>(certain ? guess : std::min(guess, bound_ - 1));
    if (values[heap] == bound_) end_ = proved;  // the next heaps need larger sets
  }
  return proved;
}

Heap BlockScanner::prove_block(ShortValue* values, Heap first, Heap end, Value largest, const RareList* rare,
                               Crew& crew) {
  assert(first < end && (rare == nullptr || rare->last() < std::max<Heap>(first, 1)));
  if (rare != nullptr && cost::scan_by_rare(rare->count(), largest) > cost::scan(first, largest)) rare = nullptr;
  const Heap length = block_heaps(crew.size());
  values_ = values;
  first_ = first;
  end_ = std::min(end, first + length);
  bound_ = std::max(std::bit_ceil(largest + 1), kBandValues);
  words_ = bound_ / 64;
  rare_ = rare;
  sets_.resize((length + 1) * 3 * words_);
  near_flags_.resize(bound_);
  bytes_.extend(values, first, length);
  if (rare != nullptr) prepare_classes();

  Heap proved = first;
  for (bool marked = false; proved < end_; marked = true) {
    crew.for_each(round_up(end_ - proved, kGroupHeaps) / kGroupHeaps, [&](std::int64_t number) {
      const Heap group = proved + number * kGroupHeaps;
      const Heap group_end = std::min(group + kGroupHeaps, end_);
      if (!marked) mark_group(group, group_end);
      filter_group(group, group_end);
    });
    proved = take_certain(proved);
  }
  return proved;
}

}  // namespace grundy
