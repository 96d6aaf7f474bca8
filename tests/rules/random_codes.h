// Seeded random codes that use the whole notation.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace grundy {

inline std::string random_code(std::mt19937& random) {
  const auto pick = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
  const auto digits = [&](unsigned count) {
    std::string text;
    for (; count > 0; --count) {
      text += random() % 3 != 0 ? pick({"0", "0", "1", "2", "3", "4", "5", "6", "7"})
                                : pick({"8", "b", "F", "G", "v", "&40;", "{2,4}", "{3+}", "{0,2,4+}", "{2+}", "*"});
      text += pick({"", "", "", "!", "?", "="});
      if (random() % 8 == 0) text += pick({"{1,2!,3}", "{2,3?+}", "{0,2=,4!+}", "{2?,3=,4?}", "{2,3!,5}"});
    }
    return text;
  };
  std::string code = random() % 2 == 0 ? "0" : pick({"4", "8", "C", "G", "{2+}", "{3+}"}) + pick({"", "!", "?", "="});
  code += '.';
  code += digits(1 + random() % 3);
  if (random() % 3 == 0) code.append("[").append(digits(1 + random() % 3)).append("]");
  return code;
}

}  // namespace grundy
