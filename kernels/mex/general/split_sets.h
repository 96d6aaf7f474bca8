// S_h(m): the nim-sums of the ways to split m counters into h >= 2 parts.
// S_2 tries every pair. A split into more parts is one part i beside a split of m - i, so S_h(m) is the union of the
// sets S_{h-1}(m - i), each xor-permuted by G(i), a word at a time. "h or more" adds the same union over itself.
// Time for one m: m / 2 for S_2, and m / h sets for each level above. Memory: every set of each level that feeds one.
// A level that feeds none need not be built: sum_search.h can search it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "kernels/mex/general/taking_options.h"
#include "kernels/mex/general/value_set.h"
#include "kernels/rules/rules.h"

namespace grundy {

class SplitSets {
 public:
  // With different parts, a part may be added only below the smallest. So each nim-sum keeps the largest smallest part
  // of the splits that give it.
  struct Sum {
    Heap smallest_part;
    Value value;
  };

  struct Row {
    ValueSet set;
    std::vector<Sum> sums;  // by falling smallest part; only for different parts, in a level that feeds one
  };

  // Describes the union of the sets rows[rest - i], each xor-permuted by G(i), for i from 1 to last_part.
  struct Union {
    const std::vector<Row>* rows;
    Heap rest;
    Heap last_part;
  };

  // `pause` runs before each set is computed.
  SplitSets(int threads, Pause pause) : threads_(threads), pause_(std::move(pause)) {}

  // Announces a digit, whose splits are all under one condition. Every digit must be announced before the first call of
  // `splits`.
  void expect(const Digit& digit);

  // The nim-sums of the splits of `rest` that the digit allows. `values` holds at least G(0)..G(rest - 1), and may
  // only grow between calls. `for_search` leaves out the levels that can be searched.
  ValueSet splits(const Digit& digit, Heap rest, std::span<const Value> values, bool for_search = false);

  // Appends to `unions` the levels that `splits` leaves out under `for_search`.
  void list_unbuilt(const Digit& digit, Heap rest, std::vector<Union>& unions);

  // For each residue, the nim-sums of the splits of all rests below `end` that have it. The digit must allow two parts
  // and no more, which may differ. Nothing if `splits` would be quicker for those rests.
  std::optional<std::vector<ValueSet>> pairs_by_residue(const Digit& digit, Heap end, Heap modulus,
                                                        std::span<const Value> values);

  std::uint64_t bytes() const;

  // A power of two above every nim-sum so far.
  std::uint64_t value_bound() const { return bound_; }

 private:
  struct Level {
    Condition condition = Condition::kNone;
    int parts = 2;
    bool or_more = false;
    // The level that this one is built from. It has exactly `parts` parts if `or_more`, and otherwise one part fewer.
    Level* below = nullptr;
    // Whether some level is built from this one. If so, `rows` holds every rest so far; if not, only `last_rest`.
    bool feeds = false;
    std::vector<Row> rows;
    Heap last_rest = -1;

    bool searchable() const { return below && !feeds && condition != Condition::kAllDifferent; }
    Union union_for(Heap rest) const;
  };

  Level& level(Condition condition, int parts, bool or_more);
  template <class Visit>
  void for_each_level(const Digit& digit, Visit visit);

  void take_values(std::span<const Value> values);
  const Row& row(Level& level, Heap rest);
  Row compute(Level& level, Heap rest);
  ValueSet pairs(Heap rest, Heap last_part);
  ValueSet permuted_union(const Union& sets);
  Row different_parts(const Level& level, Heap rest);
  int crew_for(std::uint64_t steps) const;

  int threads_;
  Pause pause_;
  std::map<std::tuple<Condition, int, bool>, Level> levels_;
  std::span<const Value> values_;
  std::uint64_t bound_ = 64;
  std::uint64_t row_bytes_ = 0;

  // Scratch, all zero between calls.
  std::vector<std::uint8_t> marks_;
  std::vector<ValueSet::Word> groups_;
  std::vector<Heap> smallest_parts_;
};

}  // namespace grundy
