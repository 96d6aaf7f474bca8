#include "kernels/rules/standard_form.h"

#include <string>

#include "kernels/rules/rules.h"

namespace grundy {
namespace {

// [k] is the digit for the removal of k. The last is not '0'.
using Digits = std::string;

Digits with_heaps_one_smaller(const Digits& digits) {
  Digits next(digits.size() + 1, '0');
  for (std::size_t k = 0; k < digits.size(); ++k) {
    if (digits[k] & 1) next[k - 1] |= 1;
    if (digits[k] & 2) next[k] |= 3;
    if (digits[k] & 4) next[k + 1] |= 7;
  }
  return next.erase(next.find_last_not_of('0') + 1);
}

}  // namespace

StandardForm standard_form(const Game& game) {
  Digits digits = game.name();
  if (!digits.starts_with("0.") && !digits.starts_with("4.")) return {game};
  digits.erase(1, 1);
  if (digits == "00" || digits.find_first_not_of("01234567") != Digits::npos) return {game};

  Heap shift = 0;
  for (; (digits[1] & 1) == 0; ++shift) {
    Digits next = with_heaps_one_smaller(digits);
    if (std::ssize(next) > kMaxDigits + 1) break;
    digits = std::move(next);
  }
  return {shift == 0 ? game : Game::parse(digits.insert(1, 1, '.')), shift};
}

}  // namespace grundy
