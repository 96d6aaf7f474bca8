#include "grundy/game.h"

#include "grundy/errors.h"
#include "kernels/rules/octal_rules.h"

namespace grundy {

struct Rules {
  std::string name;
  OctalRules octal;
};

Game Game::parse(std::string_view text) {
  Rules rules{std::string(text), {}};
  if (text == "grundy") {
    rules.octal.unequal = true;
    text = "4.0";
  }
  if (text.size() < 3 || (!text.starts_with("0.") && !text.starts_with("4.")) ||
      text.find_first_not_of("01234567", 2) != std::string_view::npos) {
    throw InputError("game \"" + rules.name + "\": write a code such as 0.77");
  }
  while (rules.name.size() > 3 && rules.name.back() == '0') rules.name.pop_back();
  if (text[0] == '4') rules.octal.leave_two.push_back(0);
  for (Heap k = 1; k + 1 < std::ssize(text); ++k) {
    const int digit = text[k + 1] - '0';
    if (digit & 1) rules.octal.leave_none.push_back(k);
    if (digit & 2) rules.octal.leave_one.push_back(k);
    if (digit & 4) rules.octal.leave_two.push_back(k);
    if (digit) rules.octal.last_digit = k;
  }
  return Game(std::make_shared<const Rules>(std::move(rules)));
}

const std::string& Game::name() const { return rules_->name; }

std::optional<OctalRules> as_octal(const Game& game) { return game.rules().octal; }

}  // namespace grundy
