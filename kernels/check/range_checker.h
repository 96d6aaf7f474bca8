// Checks every heap of a range against the heaps below it. Ranges are independent: if all from heap 0 on pass, every
// value is right, by induction. Octal games take the vector check of stretch_check.h, and what that leaves in doubt is
// decided by the definition. So is every heap of any other game, and of one whose values pass 32,767.
// Memory: two bytes a heap for a prefix and a window, or for every heap if the game has no sparse space.
#pragma once

#include <optional>
#include <vector>

#include "kernels/check/deep_check.h"
#include "kernels/check/findings.h"

namespace grundy {

// The hypotheses of a window proof that concern single heaps.
struct WindowHypotheses {
  Classes classes;
  Heap depth = 0;  // no heap above this is rare, up to the end of `period`
  Range period;    // these heaps have all their witnesses within the depth

  Range concerned() const { return {depth + 1, period.end}; }
};

// A range that has passed, and what is needed to see that it joins its neighbours.
struct CheckedRange {
  Range heaps;
  std::uint32_t signature = 0;  // the CRC-32 of its values
  std::uint32_t entry = 0;      // that of the values just before its first heap, as the check saw them
  std::uint32_t exit = 0;       // that of the values just before its end, which the next range's entry must equal
};

// What a run says of its heaps so far. Only the counts are relied on, to know when the last rare heap has been found.
// A rare heap that they leave out fails its own check.
struct Outline {
  std::vector<ParityCounts> counts;  // by value
  std::vector<Heap> late_rare = {};  // where to look for rare heaps that lie far past the others
  Heap depth = 0;                    // how deep witnesses are expected to lie
};

class RangeChecker {
 public:
  struct Options {
    int threads = 1;
    StopTest stop = {};  // only the calling thread polls it
    std::optional<WindowHypotheses> hypotheses = {};
    std::uint64_t memory_bytes = 0;  // a cap on the prefix and the window, as far as the game allows; 0 for none
    std::shared_ptr<Guide> guide = {};
    FarHeaps::Opener open = {};  // by default, the values are read through the one source
    DeepCheck deep = {};

    // To use instead of its own choice, which knows only the values that are counted so far.
    std::optional<Classes> classes = {};

    // Tests change these.
    Heap least_depth = Heap{1} << 16;  // deeper witnesses than expected are streamed
    Heap rare_share = 8;               // a sparse space is of use if at most one heap in so many is rare
  };

  // What is done while a range is being checked. Both may read `held`.
  struct Meanwhile {
    std::function<void()> on_caller = {};
    std::function<void()> on_any_thread = {};
    Heap read_to = 0;  // the caller then reads on, to the end of the next range
  };

  // For the heaps below `end`. `values` must outlive this. Throws Refuted if the hypotheses do not suit the game.
  RangeChecker(const Game& game, ValueSource& values, Heap end, const Outline& outline, Options options);

  // Checks a range, which is quickest if it follows the last one. Throws Refuted for the first heap that fails, and
  // Interrupted.
  CheckedRange check(Range heaps, const Meanwhile& meanwhile);
  CheckedRange check(Range heaps) { return check(heaps, {}); }

  bool is_sparse() const { return classes_.has_value(); }

  // Checks the next ranges against these hypotheses in the place of any others, unless that would take other classes or
  // more memory. Returns whether it does.
  bool assume(const std::optional<WindowHypotheses>& claim);

  // Gives the values of the range that is being checked, or has just been.
  ValueSource& held() { return plain_.empty() ? static_cast<ValueSource&>(held_) : plain_source_; }

  // A greater depth means reading the prefix and the window again, so it grows by a quarter at least.
  void expect_depth(Heap depth) { depth_ = depth > depth_ ? depth + depth / 4 : depth_; }

 private:
  struct PlainSource : ValueSource {
    explicit PlainSource(const std::vector<Value>& all) : values(all) {}
    void read(Heap first, std::span<Value> into) override {
      std::copy_n(values.begin() + first, into.size(), into.begin());
    }

    const std::vector<Value>& values;
  };

  void find_rare_heaps(const Outline& outline, Heap end);
  void note_rare_heaps(Range heaps);
  std::optional<Heap> list_rare_heaps(Range heaps);
  Heap prefix_length() const;
  Heap window_length() const;
  void check_by_sweeps(Range heaps, const Meanwhile& meanwhile);
  void check_stretch(Range heaps, const Meanwhile& meanwhile);
  void check_plainly(Range heaps, const Meanwhile& meanwhile);
  void share(Heap tasks, const std::function<void(Heap task, const StopTest&)>& run, const Meanwhile& meanwhile) const;
  Value value_of(Heap heap, ValueSource& values, Value stated, const StopTest& stop) const;
  void decide(Doubt doubt);

  const Game game_;
  const std::optional<OctalRules> octal_;
  ValueSource& values_;
  Options options_;
  std::optional<Classes> classes_;  // if it makes use of a sparse space
  std::vector<RarePart> rare_;
  Heap counted_ = 0;  // the heaps below this one are counted by the outline
  Heap listed_ = 0;   // and the rare heaps below this one are all listed, if the outline is true
  Heap depth_ = 0;

  HeldHeaps held_;
  FarHeaps far_;
  Hints hints_;
  std::vector<Value> plain_;  // every value, once the plain check is needed
  PlainSource plain_source_{plain_};
};

}  // namespace grundy
