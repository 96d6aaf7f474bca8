#include "kernels/mex/general/split_sets.h"

#include <algorithm>
#include <utility>

#include "kernels/support/crew.h"

namespace grundy {
namespace {

using Word = ValueSet::Word;

// Gathers 64 marks, each 0 or 1, into a word, and clears them.
Word take_marks(std::uint8_t* marks) {
  Word word = 0;
  for (int group = 0; group < 8; ++group) {
    Word bytes = 0;
    for (int b = 0; b < 8; ++b) bytes |= Word{marks[8 * group + b]} << 8 * b;
    word |= (bytes * 0x0102040810204080 >> 56) << 8 * group;
  }
  std::fill_n(marks, 64, 0);
  return word;
}

// Adds a set, xor-permuted by a value, to 64 groups of `width` words. The value's high bits permute whole words. Sets
// that share the low six bits gather in one group, so the bits inside the words are permuted once for each group.
void add_to_groups(Word* groups, std::size_t width, std::span<const Word> set, Value by) {
  const std::size_t high_bits = by / 64;
  Word* const group = groups + by % 64 * width;
#pragma GCC unroll 4
  for (std::size_t w = 0; w < set.size(); ++w) group[w ^ high_bits] |= set[w];
}

// The union of all that was added to one or more such sets of 64 groups. It clears them.
ValueSet take_groups(std::span<Word> groups, std::size_t width) {
  std::vector<Word> words(width);
  for (std::size_t group = 0; group < groups.size() / width; ++group) {
    for (std::size_t w = 0; w < width; ++w) {
      const Word word = std::exchange(groups[group * width + w], 0);
      if (word != 0) words[w] |= xor_permuted(word, group % 64);
    }
  }
  return ValueSet(words);
}

// Shares the parts 1..last among a crew, as work(member, first, last).
template <class Work>
void share(int crew, Heap last, Work work) {
  if (crew == 1) return work(0, 1, last);
  parallel_for(crew, crew, [&](int member) { work(member, last * member / crew + 1, last * (member + 1) / crew); });
}

// The number of parts from which a digit allows every number; past kManyParts if there is none.
int open_from(const Digit& digit) { return std::max(2, 64 - std::countl_one(digit.part_counts)); }

Condition condition_of(const Digit& digit) { return digit.condition(digit.most_parts()); }

ValueSet equal_splits(const Digit& digit, Heap rest, std::span<const Value> values) {
  ValueSet sums;
  const auto add = [&](Heap parts) {
    if (parts >= 2 && digit.allows(parts)) sums.add(parts % 2 == 0 ? 0 : values[rest / parts]);
  };
  const Heap most = digit.allows(kManyParts) ? rest : digit.most_parts();
  for (Heap divisor = 1; divisor * divisor <= rest && divisor <= most; ++divisor) {
    if (rest % divisor != 0) continue;
    add(divisor);
    add(rest / divisor);
  }
  return sums;
}

}  // namespace

// Every split can be made by adding its smallest part to the others, which bounds the parts to try. Where the parts may
// not all be equal, the others must still hold two that differ, so the second smallest may be the one to add.
SplitSets::Union SplitSets::Level::union_for(Heap rest) const {
  const bool second_may_do = condition == Condition::kNotAllEqual;
  return {or_more ? &rows : &below->rows, rest, rest / (parts + (or_more ? 1 : 0) - (second_may_do ? 1 : 0))};
}

SplitSets::Level& SplitSets::level(Condition condition, int parts, bool or_more) {
  const auto [place, is_new] = levels_.try_emplace({condition, parts, or_more});
  Level& found = place->second;
  if (!is_new) return found;
  found.condition = condition;
  found.parts = parts;
  found.or_more = found.feeds = or_more;
  if (or_more || parts > 2) {
    found.below = &level(condition, or_more ? parts : parts - 1, false);
    found.below->feeds = true;
  }
  return found;
}

template <class Visit>
void SplitSets::for_each_level(const Digit& digit, Visit visit) {
  const int open = open_from(digit);
  for (int parts = 2; parts <= std::min(open, digit.most_parts()); ++parts) {
    if (digit.allows(parts)) visit(level(condition_of(digit), parts, parts == open));
  }
}

void SplitSets::expect(const Digit& digit) {
  if (condition_of(digit) != Condition::kAllEqual) for_each_level(digit, [](Level&) {});
}

void SplitSets::take_values(std::span<const Value> values) {
  for (const Value value : values.subspan(values_.size())) {
    while (value >= bound_) bound_ *= 2;
  }
  values_ = values;
}

ValueSet SplitSets::splits(const Digit& digit, Heap rest, std::span<const Value> values, bool for_search) {
  take_values(values);
  if (condition_of(digit) == Condition::kAllEqual) return equal_splits(digit, rest, values);
  ValueSet sums;
  for_each_level(digit, [&](Level& each) {
    if (!for_search || !each.searchable()) sums.add(row(each, rest).set);
  });
  return sums;
}

void SplitSets::list_unbuilt(const Digit& digit, Heap rest, std::vector<Union>& unions) {
  if (condition_of(digit) == Condition::kAllEqual) return;
  for_each_level(digit, [&](Level& each) {
    if (!each.searchable() || rest < each.parts) return;
    row(*each.below, rest - 1);
    unions.push_back(each.union_for(rest));
  });
}

const SplitSets::Row& SplitSets::row(Level& level, Heap rest) {
  if (!level.feeds) {
    if (level.last_rest != rest) level.rows.assign(1, compute(level, rest));
    level.last_rest = rest;
    return level.rows[0];
  }
  while (std::ssize(level.rows) <= rest) {
    const Row& added = level.rows.emplace_back(compute(level, std::ssize(level.rows)));
    row_bytes_ += 2 * sizeof(Row) + added.set.words().size_bytes() + added.sums.size() * sizeof(Sum);
  }
  return level.rows[rest];
}

SplitSets::Row SplitSets::compute(Level& level, Heap rest) {
  if (rest < level.parts) return {};
  if (level.below) row(*level.below, level.or_more ? rest : rest - 1);
  pause_(rest);
  if (level.condition == Condition::kAllDifferent && (level.below || level.feeds)) return different_parts(level, rest);
  if (!level.below) return {pairs(rest, level.condition == Condition::kNone ? rest / 2 : (rest - 1) / 2), {}};

  Row result{permuted_union(level.union_for(rest)), {}};
  if (level.or_more) result.set.add(level.below->rows[rest].set);
  return result;
}

ValueSet SplitSets::pairs(Heap rest, Heap last_part) {
  const int crew = crew_for(last_part);
  marks_.resize(std::max<std::size_t>(marks_.size(), crew * bound_));
  std::vector<Word> words(bound_ / 64);
  share(crew, last_part, [&](int member, Heap first, Heap last) {
    // These are copied to locals, since a byte store could alias any member and force it to be loaded again.
    std::uint8_t* const marks = &marks_[member * bound_];
    const Value* const low = values_.data();
    const Value* const high = low + rest;
#pragma GCC unroll 4
    for (Heap part = first; part <= last; ++part) marks[low[part] ^ high[-part]] = 1;
  });
  for (int member = 0; member < crew; ++member) {
    for (std::size_t w = 0; w < words.size(); ++w) words[w] |= take_marks(&marks_[member * bound_ + 64 * w]);
  }
  return ValueSet(words);
}

ValueSet SplitSets::permuted_union(const Union& sets) {
  const std::size_t width = bound_ / 64;
  const int crew = crew_for(sets.last_part * width);
  groups_.resize(std::max<std::size_t>(groups_.size(), crew * bound_));
  share(crew, sets.last_part, [&](int member, Heap first, Heap last) {
    for (Heap part = first; part <= last; ++part)
      add_to_groups(&groups_[member * bound_], width, (*sets.rows)[sets.rest - part].set.words(), values_[part]);
  });
  return take_groups(std::span(groups_).first(crew * bound_), width);
}

// The larger parts that go with one smaller part form a range, which grows at both ends as that part falls. Their
// values are kept as sets, by residue, so each smaller part meets them all a word at a time.
std::optional<std::vector<ValueSet>> SplitSets::pairs_by_residue(const Digit& digit, Heap end, Heap modulus,
                                                                 std::span<const Value> values) {
  take_values(values);
  const std::size_t width = bound_ / 64;
  if (modulus * static_cast<Heap>(width) > end / 2) return std::nullopt;
  const Heap least_difference = condition_of(digit) == Condition::kNone ? 0 : 1;
  const Heap last_part = (end - 1 - least_difference) / 2;
  std::vector<ValueSet> sums;
  std::vector<Word> groups(bound_);
  for (Heap residue = 0; residue < modulus; ++residue) {
    std::vector<ValueSet> larger(modulus);
    for (Heap part = last_part; part >= 1; --part) {
      pause_((residue * last_part + last_part - part) * 2 / modulus);
      for (const Heap other : {part + least_difference, end - 1 - part}) larger[other % modulus].add(values[other]);
      add_to_groups(groups.data(), width, larger[(residue + modulus - part % modulus) % modulus].words(), values[part]);
    }
    sums.push_back(take_groups(groups, width));
  }
  return sums;
}

SplitSets::Row SplitSets::different_parts(const Level& level, Heap rest) {
  smallest_parts_.resize(bound_);
  // Parts ascend, so the last one written for a nim-sum is the largest.
  for (Heap part = 1; part * level.parts < rest; ++part) {
    const Value added = values_[part];
    if (!level.below) {
      smallest_parts_[added ^ values_[rest - part]] = part;
      continue;
    }
    for (const Sum& sum : (level.or_more ? level : *level.below).rows[rest - part].sums) {
      if (sum.smallest_part <= part) break;
      smallest_parts_[added ^ sum.value] = part;
    }
  }
  if (level.or_more) {
    for (const Sum& sum : level.below->rows[rest].sums) {
      smallest_parts_[sum.value] = std::max(smallest_parts_[sum.value], sum.smallest_part);
    }
  }

  Row result;
  for (std::size_t value = bound_; value-- > 0;) {
    const Heap smallest = std::exchange(smallest_parts_[value], 0);
    if (smallest == 0) continue;
    result.set.add(value);
    if (level.feeds) result.sums.push_back({smallest, static_cast<Value>(value)});
  }
  std::sort(result.sums.begin(), result.sums.end(),
            [](const Sum& a, const Sum& b) { return a.smallest_part > b.smallest_part; });
  result.sums.shrink_to_fit();
  return result;
}

// A thread must have enough work to repay its start, and the gathering of its scratch.
int SplitSets::crew_for(std::uint64_t steps) const {
  const std::uint64_t least_steps = std::max<std::uint64_t>(1 << 16, 2 * bound_);
  return static_cast<int>(std::max<std::uint64_t>(1, std::min<std::uint64_t>(steps / least_steps, threads_)));
}

std::uint64_t SplitSets::bytes() const {
  return row_bytes_ + levels_.size() * bound_ / 8 + marks_.size() + groups_.size() * sizeof(Word) +
         smallest_parts_.size() * sizeof(Heap);
}

}  // namespace grundy
