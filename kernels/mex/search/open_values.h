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

class alignas(kLineBytes) OpenValues {
 public:
  static constexpr Value kLimit = 1 << 15;  // above every open value

  // Works on `bits` in place.
  OpenValues(Heap of_heap, ValueBits bits, ValueClasses classes) : heap(of_heap), bits_(bits) {
    wanted_.fill(kLimit);
    outer_bytes.fill(kNothing);
    middle_bytes.fill(kNothing);
    std::uint64_t taken = 0;
    for (std::size_t word = 0; word < bits.size(); ++word) {
      if (bits[word] == 0) continue;
      for (std::uint64_t fresh = classes.all_in(bits[word]) & ~taken; fresh != 0; fresh &= fresh - 1) {
        const int number = std::countr_zero(fresh);
        want(number, word * 64 + std::countr_zero(bits[word] & classes.first_in_word() << number), classes);
      }
      taken |= classes.all_in(bits[word]);
    }
    note_lowest(classes);
  }

  bool empty() const { return lowest_ == kLimit; }

  // For how many steps before this one the search has been looking for the lowest value.
  std::int64_t lowest_tried(std::int64_t step) const { return step - lowest_from_; }

  // Adds to `set` the values that have been wanted from this step on, or longer.
  void add_wanted_since(std::int64_t step, ValueClasses classes, ValueBits set) const {
    for (Value number = 0; number < classes.count(); ++number) {
      const Value value = wanted_[number];
      if (value < kLimit && wanted_from_[number] <= step) set[value / 64] |= std::uint64_t{1} << value % 64;
    }
  }

  // Takes a value that a split gives, and notes its class if it is wanted.
  void offer(Value value, ValueClasses classes) {
    const Value number = classes.of(value);
    found_ |= std::uint64_t{wanted_[number] == value && value < kLimit} << number;
  }

  // Whether offering this value would find it for the first time.
  bool lacks(Value value, ValueClasses classes) const {
    return wanted_[classes.of(value)] == value && (found_ >> classes.of(value) & 1) == 0;
  }

  // Clears the values that were found, and wants the next of their classes from the step after this one. Returns the
  // steps that they took.
  std::int64_t renew(std::int64_t step, ValueClasses classes) {
    std::int64_t steps = 0;
    for (; found_ != 0; found_ &= found_ - 1) {
      const int number = std::countr_zero(found_);
      const std::uint64_t ours = classes.first_in_word() << number;
      std::size_t word = wanted_[number] / 64;
      bits_[word] &= ~(std::uint64_t{1} << wanted_[number] % 64);
      while (word < bits_.size() && (bits_[word] & ours) == 0) ++word;
      want(number, word < bits_.size() ? word * 64 + std::countr_zero(bits_[word] & ours) : kLimit, classes);
      steps += step + 2 - wanted_from_[number];
      wanted_from_[number] = static_cast<std::int32_t>(step + 1);
    }
    note_lowest(classes);
    return steps;
  }

  std::array<std::uint8_t, ValueClasses::kMost> outer_bytes;
  std::array<std::uint8_t, ValueClasses::kMost> middle_bytes;
  Heap heap;
  std::vector<Heap>* parts = nullptr;  // unless it is null, this gains the smaller part of each split that is found

 private:
  static constexpr std::uint8_t kNothing = 255;

  void want(int number, std::size_t value, ValueClasses classes) {
    wanted_[number] = static_cast<std::uint16_t>(value);
    outer_bytes[number] = value == kLimit ? kNothing : classes.outer_byte(wanted_[number]);
    middle_bytes[number] = value == kLimit ? kNothing : classes.middle_byte(wanted_[number]);
  }

  void note_lowest(ValueClasses classes) {
    std::uint16_t lowest = kLimit;
    for (Value number = 0; number < classes.count(); ++number) lowest = std::min(lowest, wanted_[number]);
    lowest_ = lowest;
    lowest_from_ = wanted_from_[classes.of(lowest)];
  }

  ValueBits bits_;
  std::uint64_t found_ = 0;  // a bit for each class
  Value lowest_ = kLimit;
  std::int32_t lowest_from_ = 0;
  std::array<std::uint16_t, ValueClasses::kMost> wanted_;  // kLimit where a class has nothing open
  std::array<std::int32_t, ValueClasses::kMost> wanted_from_{};
};

}  // namespace grundy
