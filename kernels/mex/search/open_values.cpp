#include "kernels/mex/search/open_values.h"

namespace grundy {

OpenValues::OpenValues(ValueBits bits, ValueClasses classes) : bits_(bits) {
  const int count = static_cast<int>(classes.count());
  for (int number = 0; number < count; ++number) want_nothing(number);
  std::uint64_t taken = 0;
  for (std::size_t word = 0; word < bits.size() && open_classes_ < count; ++word) {
    if (bits[word] == 0) continue;
    for (std::uint64_t fresh = classes.all_in(bits[word]) & ~taken; fresh != 0; fresh &= fresh - 1) {
      const int number = std::countr_zero(fresh);
      want(number, word * 64 + std::countr_zero(bits[word] & classes.first_in_word() << number), 0, classes);
      ++open_classes_;
    }
    taken |= classes.all_in(bits[word]);
  }
}

std::int32_t OpenValues::lowest_wanted_from(ValueClasses classes) const {
  return wanted_from_[classes.of(std::ranges::min(std::span(lowest_).first(classes.count())))];
}

void OpenValues::add_wanted_since(std::int32_t step, ValueClasses classes, ValueBits set) const {
  for (Value number = 0; number < classes.count(); ++number) {
    if (wanted_from_[number] <= step) set[lowest_[number] / 64] |= std::uint64_t{1} << lowest_[number] % 64;
  }
}

}  // namespace grundy
