// The options of a heap's splits, by a plain loop.
#pragma once

#include "kernels/mex/search/option_search.h"

namespace grundy {

inline std::vector<bool> split_options(const SplitsInView& splits, Heap heap) {
  std::vector<bool> options(OpenValues::kLimit);
  for (const Heap removed : splits.rules.leave_two) {
    const Heap rest = heap - removed;
    for (Heap part = 1; part <= std::min(last_part(splits.rules, rest), splits.history.depth(rest)); ++part) {
      if (rest - part < splits.known_end) options[splits.history[part] ^ splits.history[rest - part]] = true;
    }
  }
  return options;
}

inline bool has_bit(std::span<const std::uint64_t> words, Value value) {
  return (words[value / 64] >> value % 64 & 1) != 0;
}

}  // namespace grundy
