// The options of any game that leave one heap or none.
// Repeating digits reach every earlier heap of some residue classes, so their options only ever grow: one set for
// each residue of the heap holds them, and Nim costs a few operations a heap.
// Time: one step a heap for each digit that is written. Memory: a bit a value for each repeating digit.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/mex/general/value_set.h"
#include "kernels/rules/rules.h"

namespace grundy {

// Called between pieces of long work, with the heap that it has reached. It may throw: the work goes on from there at
// the next call.
using Pause = std::function<void(Heap)>;

class TakingOptions {
 public:
  TakingOptions(const Rules& rules, Pause pause);

  // Turns to the heap that follows `earlier`, which holds G(0), G(1), ... and may only grow between calls.
  void move_to(std::span<const Value> earlier);

  // The smallest value, from `from` on, that is not such an option.
  Value first_missing(Value from);

  double steps_at(Heap heap) const;  // also far ahead, where an infinite set is not yet listed
  std::uint64_t bytes() const;

 private:
  // Leaps over the full words that it has met before.
  class GrowingSet {
   public:
    void add(Value value) { set_.add(value); }
    Value first_missing(Value from);

   private:
    ValueSet set_;
    std::vector<Value> leaps_;  // words w..leaps_[w]-1 are full
  };

  void repeat_for(Heap heap, std::span<const Value> earlier);

  const Rules& rules_;
  Pause pause_;
  std::vector<Heap> leave_one_;
  Heap listed_end_;  // leave_one_ is complete below this

  Heap heap_ = 0;
  std::vector<Heap> reached_by_;  // for each value, the last heap to reach it by a digit that does not repeat
  std::vector<GrowingSet> repeated_;
  Heap repeated_end_ = 0;  // the first heap whose options are not yet in `repeated_`
  Value repeated_bits_ = 0;
};

}  // namespace grundy
