// The values of one heap for which a search has found no split yet.
//
// They fall into sixteen classes by their low four bits, and the lowest of each class is wanted: a table holds it, so
// that a lookup or two test a vector of splits against all. When one is found, the next of its class takes its
// place.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "grundy/types.h"

namespace grundy {

using ValueBits = std::span<std::uint64_t>;

// The first set bit; past all of them if there is none.
inline Value lowest_of(ValueBits bits) {
  const auto word = std::ranges::find_if(bits, [](std::uint64_t each) { return each != 0; });
  return static_cast<Value>((word - bits.begin()) * 64 + (word == bits.end() ? 0 : std::countr_zero(*word)));
}

class OpenValues {
 public:
  static constexpr int kClasses = 16;
  static constexpr Value kLimit = 1 << 15;  // above every open value

  // A value's two bytes in the tables: bits 4 to 11, and the others, with the class lowest. No outer byte is 128 or
  // more, so that a class may want nothing.
  static std::uint8_t middle_byte(Value value) { return static_cast<std::uint8_t>(value >> 4); }
  static std::uint8_t outer_byte(Value value) { return static_cast<std::uint8_t>((value & 15) | (value >> 8 & 0x70)); }

  // Works on `bits` in place.
  OpenValues(Heap of_heap, ValueBits bits) : heap(of_heap), bits_(bits) {
    wanted_.fill(kLimit);
    outer_bytes.fill(kNothing);
    middle_bytes.fill(kNothing);
    for (std::size_t word = bits.size(); word-- > 0;) {
      if (bits[word] == 0) continue;
      for (unsigned classes = classes_in(bits[word]); classes != 0; classes &= classes - 1) {
        const int number = std::countr_zero(classes);
        want(number, word * 64 + std::countr_zero(bits[word] & kClassBits << number));
      }
    }
    lowest_ = std::ranges::min(wanted_);
  }

  bool empty() const { return lowest_ == kLimit; }

  // Whether the class and the middle byte tell its values apart.
  bool narrow() const { return bits_.size() <= 64; }

  // For how many steps before this one the lowest value has been wanted.
  std::int64_t lowest_tried(std::int64_t step) const { return step - wanted_from_[lowest_ % kClasses]; }

  // Takes a value that a split gives. Returns its class as a bit if it was wanted, for `renew`; otherwise 0.
  unsigned strike(Value value) {
    const std::size_t word = std::min<std::size_t>(value / 64, bits_.size() - 1);
    bits_[word] &= ~(std::uint64_t{word == value / 64} << value % 64);
    return static_cast<unsigned>(wanted_[value % kClasses] == value && value < kLimit) << value % kClasses;
  }

  // Wants the next value of these classes, from the step after this one. Returns the steps that their last ones took.
  std::int64_t renew(unsigned classes, std::int64_t step) {
    std::int64_t steps = 0;
    for (; classes != 0; classes &= classes - 1) {
      const int number = std::countr_zero(classes);
      std::size_t word = wanted_[number] / 64;
      while (word < bits_.size() && (bits_[word] & kClassBits << number) == 0) ++word;
      want(number, word < bits_.size() ? word * 64 + std::countr_zero(bits_[word] & kClassBits << number) : kLimit);
      steps += step + 2 - wanted_from_[number];
      wanted_from_[number] = static_cast<std::int32_t>(step + 1);
    }
    lowest_ = std::ranges::min(wanted_);
    return steps;
  }

  Heap heap;
  std::array<std::uint8_t, kClasses> outer_bytes;
  std::array<std::uint8_t, kClasses> middle_bytes;

 private:
  static constexpr std::uint8_t kNothing = 255;
  static constexpr std::uint64_t kClassBits = 0x0001000100010001;

  static unsigned classes_in(std::uint64_t word) { return (word | word >> 16 | word >> 32 | word >> 48) & 0xffff; }

  void want(int number, std::size_t value) {
    wanted_[number] = static_cast<std::uint16_t>(value);
    outer_bytes[number] = value == kLimit ? kNothing : outer_byte(wanted_[number]);
    middle_bytes[number] = value == kLimit ? kNothing : middle_byte(wanted_[number]);
  }

  ValueBits bits_;
  std::array<std::uint16_t, kClasses> wanted_;  // kLimit where a class has nothing open
  std::array<std::int32_t, kClasses> wanted_from_{};
  Value lowest_;
};

}  // namespace grundy
