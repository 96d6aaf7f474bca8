// Tries the splits with some chosen parts one by one, for all values at once. One load of the other parts serves eight
// heaps in a row, so the parts may lie anywhere.
#pragma once

#include "kernels/mex/search/option_search.h"

namespace grundy {

class MarkedParts {
 public:
  // `parts` ascend, and there is at least one. `values` is the whole history.
  MarkedParts(std::span<const Heap> parts, const ShortValue* values);

  // Clears the open values that those splits give. The queries ascend by heap, and are best without gaps. Their sets
  // have one size, which holds every option. Any thread may call it.
  void mark(const SplitsInView& splits, std::span<const Query> queries) const;

 private:
  struct Part {
    Heap heap;
    std::uint64_t four_values;  // its value, in each quarter
  };

  void mark_rests(Range parts, const ShortValue* at_first_rest, std::uint8_t* flags) const;

  std::vector<Part> parts_;  // and then some more, which are only fetched
};

}  // namespace grundy
