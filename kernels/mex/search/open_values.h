// The values of one heap for which a search has found no split yet.
//
// They fall into classes by their low bits, as many as one table lookup tells apart, and the lowest of each class is
// wanted: the table holds it, so that a lookup or two test a vector of splits against all. When one is found, the next
// of its class takes its place.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "grundy/types.h"
#include "kernels/support/machine.h"

namespace grundy {

using ValueBits = std::span<std::uint64_t>;

// The first set bit from this one on; past all of them if there is none.
inline Value lowest_of(ValueBits bits, Value from = 0) {
  std::uint64_t ours = ~std::uint64_t{0} << from % 64;
  for (std::size_t word = from / 64; word < bits.size(); ++word, ours = ~std::uint64_t{0}) {
    if ((bits[word] & ours) != 0) return static_cast<Value>(64 * word + std::countr_zero(bits[word] & ours));
  }
  return static_cast<Value>(64 * bits.size());
}

// Clears the bits that `others` has. It may be the longer.
inline void clear_all_of(ValueBits bits, std::span<const std::uint64_t> others) {
  for (std::size_t word = 0; word < bits.size(); ++word) bits[word] &= ~others[word];
}

// The tables hold a value as two bytes. The middle byte has the eight bits above the class. The outer byte has the
// class in its low bits, and above them the value's remaining high bits. It is always below 128, which leaves a byte
// free to mark a class that wants nothing.
struct ValueClasses {
  static constexpr int kMost = 64;

  int bits;  // 4 or 6

  Value count() const { return Value{1} << bits; }
  Value of(Value value) const { return value & (count() - 1); }
  std::uint8_t middle_byte(Value value) const { return static_cast<std::uint8_t>(value >> bits); }
  std::uint8_t outer_byte(Value value) const {
    return static_cast<std::uint8_t>(of(value) | (value >> 8 & (128 - count())));
  }

  // Whether the class and the middle byte tell the values of this set apart.
  bool suffice_for(ValueBits set) const { return 64 * set.size() <= 256 * count(); }

  // These two are for one word of a set of values. `first_in_word` has the bits that belong to class 0, and `all_in`
  // has a bit for each class that occurs in the word.
  std::uint64_t first_in_word() const { return count() == kMost ? 1 : 0x0001000100010001; }
  std::uint64_t all_in(std::uint64_t word) const {
    return count() == kMost ? word : (word | word >> 16 | word >> 32 | word >> 48) & 0xffff;
  }
};

// A split that gave an open value.
struct Find {
  Heap part;  // the smaller
  Heap other_part;
  std::int32_t steps;  // for which the value had been wanted
};

class alignas(kLineBytes) OpenValues {
 public:
  static constexpr Value kLimit = 1 << 15;  // above every open value

  // Works on `bits` in place.
  OpenValues(ValueBits bits, ValueClasses classes);

  bool empty() const { return open_classes_ == 0; }

  // A bit for the class of a value that a split gives, if it is the lowest open one there.
  std::uint64_t class_if_lowest(Value option, ValueClasses classes) const {
    return std::uint64_t{lowest_[classes.of(option)] == option} << classes.of(option);
  }

  // Clears the lowest value of a class, and wants the next from the step after this one. Returns the steps that it
  // took.
  std::int32_t strike(int number, std::int32_t step, ValueClasses classes) {
    const std::uint64_t ours = classes.first_in_word() << number;
    std::size_t word = lowest_[number] / 64;
    std::uint64_t bits = bits_[word] &= ~(std::uint64_t{1} << lowest_[number] % 64);
    while ((bits & ours) == 0 && ++word < bits_.size()) bits = bits_[word];
    const std::int32_t steps = step + 2 - wanted_from_[number];
    if ((bits & ours) != 0) {
      want(number, word * 64 + std::countr_zero(bits & ours), step + 1, classes);
    } else {
      want_nothing(number);
      --open_classes_;
    }
    return steps;
  }

  // The step from which the lowest of all has been wanted.
  std::int32_t lowest_wanted_from(ValueClasses classes) const;

  // Adds to `set` the values that have been wanted from this step on, or longer.
  void add_wanted_since(std::int32_t step, ValueClasses classes, ValueBits set) const;

  std::array<std::uint8_t, ValueClasses::kMost> middle_bytes;
  std::array<std::uint8_t, ValueClasses::kMost> outer_bytes;
  std::vector<Find>* finds = nullptr;  // unless it is null, this gains each split that strikes a value

 private:
  void want(int number, std::size_t value, std::int32_t step, ValueClasses classes) {
    lowest_[number] = static_cast<std::uint16_t>(value);
    outer_bytes[number] = classes.outer_byte(lowest_[number]);
    middle_bytes[number] = classes.middle_byte(lowest_[number]);
    wanted_from_[number] = step;
  }

  // The class gets a value of another class, which no option of its own can equal.
  void want_nothing(int number) {
    lowest_[number] = static_cast<std::uint16_t>(kLimit | (number ^ 1));
    outer_bytes[number] = middle_bytes[number] = 255;
    wanted_from_[number] = std::numeric_limits<std::int32_t>::max();
  }

  ValueBits bits_;
  int open_classes_ = 0;
  std::array<std::uint16_t, ValueClasses::kMost> lowest_;
  std::array<std::int32_t, ValueClasses::kMost> wanted_from_;
};

}  // namespace grundy
