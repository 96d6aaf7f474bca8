// Families of games for the tests of the search.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace grundy {

inline const std::vector<std::string> kOctalDigits{"0", "1", "2", "3", "4", "5", "6", "7"};
inline const std::vector<std::string> kUnequalDigits{"0", "1", "2", "3", "4!", "5!", "6!", "7!"};

// 0.000 to 4.777, for the numbers 0 to 1023.
inline std::string three_digit_code(int number) {
  return (number < 512 ? "0." : "4.") + kOctalDigits[number / 64 % 8] + kOctalDigits[number / 8 % 8] +
         kOctalDigits[number % 8];
}

// One to six digits after the point.
inline std::string random_code(std::mt19937& random, const std::vector<std::string>& digits) {
  std::string code = "0.";
  for (auto count = 1 + random() % 6; count > 0; --count) code += digits[random() % digits.size()];
  return code;
}

}  // namespace grundy
