// A set of values, one bit each. It grows as needed, so no value is too large.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "grundy/types.h"

namespace grundy {

class ValueSet {
 public:
  using Word = std::uint64_t;

  ValueSet() = default;
  explicit ValueSet(std::span<const Word> words) {
    while (!words.empty() && words.back() == 0) words = words.first(words.size() - 1);
    words_.assign(words.begin(), words.end());
  }

  std::span<const Word> words() const { return words_; }
  void clear() { words_.clear(); }

  void add(Value value) {
    if (value / 64 >= words_.size()) words_.resize(value / 64 + 1);
    words_[value / 64] |= Word{1} << value % 64;
  }

  void add(const ValueSet& other) {
    if (other.words_.size() > words_.size()) words_.resize(other.words_.size());
    for (std::size_t w = 0; w < other.words_.size(); ++w) words_[w] |= other.words_[w];
  }

  // The smallest value, from `from` on, that is not in the set.
  Value first_missing(Value from) const {
    for (; from / 64 < words_.size(); from = (from / 64 + 1) * 64) {
      const Word missing = ~words_[from / 64] >> from % 64;
      if (missing != 0) return from + std::countr_zero(missing);
    }
    return from;
  }

 private:
  std::vector<Word> words_;
};

}  // namespace grundy
