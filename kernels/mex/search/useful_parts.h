// Learns which heaps are the most useful as parts of splits.
//
// Even without a sparse space, a few heaps give most of the options that few splits give. Neither value nor place tells
// which, but a part that has served some heaps so will serve many. So the chosen parts are marked first, and whatever a
// search must still find is credited to the parts that gave it. Scores fade. A chosen part earns nothing, so in time it
// drops out, and comes back at once if it is missed.
#pragma once

#include <atomic>
#include <mutex>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/search/open_values.h"
#include "kernels/rules/octal_rules.h"

namespace grundy {

class UsefulParts {
 public:
  static constexpr Heap kSampledHeaps = 128;  // so many heaps' finds are enough for one choice

  // Takes all that was found for so many heaps, after the last choice was marked. Any thread may call it.
  void note(std::span<const Find> finds, Heap heaps);

  bool has_enough() const { return heaps_ >= kSampledHeaps; }

  // Chooses again among the parts 1..end-1, as many as pay. They ascend. `largest` is the largest value so far.
  std::vector<Heap> choose(const OctalRules& rules, Heap end, Value largest);

 private:
  struct Scored {
    Heap part;
    float score;
  };

  void add_spread_parts(Heap end);
  void add_up(std::vector<Scored> credits);
  void keep_best();

  std::mutex mutex_;
  std::vector<Find> finds_;
  std::atomic<Heap> heaps_ = 0;

  std::vector<Scored> chosen_;  // ascending
  Heap count_ = 0;
  double per_value_ = cost::kPartsPerValue;  // splits that are marked for each value up to the largest
  Heap spread_ = 0;                          // how many parts have been taken with no score
};

}  // namespace grundy
