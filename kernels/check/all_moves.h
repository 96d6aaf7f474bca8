// A heap's value from the definition, given the values of the heaps below it.
// Like all the checkers, this shares only the rules with the kernels that it checks.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "kernels/rules/octal_rules.h"
#include "kernels/rules/rules.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

// Polled during long work, which then throws Interrupted. May be empty.
using StopTest = std::function<bool()>;

// Which values below a cap are options of one heap. Each has a word of its own, so that adding one is a plain store.
class OptionSet {
 public:
  explicit OptionSet(Value cap) : cap_(cap), seen_(std::size_t{cap} + 1) {}

  void add(Value option) { seen_[std::min(option, cap_)] = 1; }
  void add(const OptionSet& other);  // of the same cap

  bool has(Value option) const { return seen_[option] != 0; }  // below the cap

  // The lowest value that is no option, or the cap if every value below it is one.
  Value mex();
  bool full() { return mex() == cap_; }

 private:
  Value cap_;
  Value mex_ = 0;
  std::vector<std::uint32_t> seen_;
};

// The largest smaller part among the splits of a heap by one removal.
inline Heap largest_part(const OctalRules& rules, Heap heap, Heap removed) {
  return heap - removed < rules.smallest_split ? 0 : (heap - removed - (rules.unequal ? 1 : 0)) / 2;
}

// The most splits that are read at once, which takes 4 bytes each.
inline constexpr Heap kLongestSplitRange = Heap{1} << 24;

// Adds the moves whose smaller part is among `parts`; part 0 stands for the moves that do not split. It ends early
// once the set is full. `large` is room for the larger parts, and is worth keeping between calls.
void add_moves(const OctalRules& rules, ValueSource& values, Heap heap, Range parts, OptionSet& options,
               std::vector<Value>& large, const StopTest& stop);

// The heap's value, or `enough` if every value below that is an option. It streams the two parts of every split from
// the two ends of the heap. Memory: 70 MB at most.
Value value_by_all_splits(const OctalRules& rules, ValueSource& values, Heap heap, Value enough, const StopTest& stop);

// For any game: the smaller of `enough` and the value of the heap that follows `earlier`.
Value value_by_all_moves(const Rules& rules, std::span<const Value> earlier, Value enough, const StopTest& stop);

// The last heap up to `last` that has at most `most_moves` moves. It bisects roughly, and the number of moves need not
// grow steadily, so the answer may be only near that heap.
Heap last_heap_with_moves(const Rules& rules, Heap last, Heap most_moves);

}  // namespace grundy
