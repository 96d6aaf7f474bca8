// The check of one heap whose splits are not in memory. For a late rare heap that takes as long as the run has, so it
// works on every thread, and can be stopped and resumed.
#pragma once

#include <memory>

#include "kernels/check/stretch_check.h"
#include "kernels/sequence/split_source.h"

namespace grundy {

// What is left of such a check.
struct SplitsLeft {
  Doubt doubt;
  Value value = 0;             // the heap's, as stated
  Ranges parts;                // the smaller parts that are yet to be tried
  std::vector<Value> lacking;  // the values below its own that no move has given yet
};

struct DeepCheck {
  std::function<std::unique_ptr<SplitSource>(Heap heap)> open = {};
  std::vector<SplitsLeft> begun = {};  // by earlier checks of the same values, and by this one before a stop
  std::function<void(const SplitsLeft&)> note = {};  // hears of each step
  Heap plain_parts = Heap{1} << 16;                  // so many are tried first, by the definition

  // If not, the definition must decide. No value up to the heap may be too large for a Short. Throws Interrupted.
  bool passes(const OctalRules& rules, ValueSource& values, Doubt doubt, int threads, const StopTest& stop);
};

}  // namespace grundy
