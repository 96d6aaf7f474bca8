// Reads a game as people write it, and gives each game one spelling. docs/games.md has the grammar.
#include "grundy/game.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/ranges.h>

#include "grundy/errors.h"
#include "kernels/rules/numbers.h"
#include "kernels/rules/rules.h"
#include "kernels/rules/scanner.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

constexpr std::string_view kDigitSymbols = "0123456789ABCDEFGHIJKLMNOPQRSTUV";
constexpr std::string_view kGrundyCode = "4!.0";
constexpr std::uint64_t kAnyCount = ~std::uint64_t{0};
constexpr std::uint64_t kSplitCounts = kAnyCount << 2;
const char* const kAdvice = "; write a code such as 0.77, or a name such as kayles";

// Each name is given as `plain_name` leaves it.
constexpr std::array<std::array<std::string_view, 2>, 11> kNames{{{"grundy", kGrundyCode},
                                                                  {"grundys", kGrundyCode},
                                                                  {"grundysgame", kGrundyCode},
                                                                  {"kayles", "0.77"},
                                                                  {"dawsonskayles", "0.07"},
                                                                  {"dawsonschess", "0.137"},
                                                                  {"officers", "0.6"},
                                                                  {"treblecross", "0.007"},
                                                                  {"nim", "0.[3]"},
                                                                  {"lasker", "4.[3]"},
                                                                  {"laskersnim", "4.[3]"}}};

// In lower case, without spaces, hyphens or apostrophes.
std::string plain_name(Scanner in) {
  std::string name;
  for (in.skip_spaces(); !in.done(); in.skip_spaces()) {
    if (in.take("-") || in.take("_") || in.take("'") || in.take("\u2019")) continue;
    name += to_lower(in.peek());
    in.skip(1);
  }
  return name;
}

bool take_point(Scanner& in) {
  return in.take(".") || in.take(",") || in.take("\u00B7") || in.take("\u2022") || in.take("\u2219") ||
         in.take("\u22C5");
}

std::uint64_t take_decimal(Scanner& in, std::uint64_t largest, const std::string& form) {
  in.skip_spaces();
  const std::string_view digits = in.take_digits();
  if (digits.empty()) in.fail(form);
  std::uint64_t number = 0;
  if (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc() || number > largest) {
    in.fail(fmt::format("a digit may name at most {} heaps; write {{2+}} for any number from 2", kManyParts - 1));
  }
  in.skip_spaces();
  return number;
}

std::uint64_t take_part_counts(Scanner& in) {
  if (in.take("*")) return kAnyCount;
  if (in.take("&")) {
    const std::string form = "write a digit in decimal as &40;";
    const std::uint64_t counts = take_decimal(in, kAnyCount >> 1, form);
    if (!in.take(";")) in.fail("a ';' is missing; " + form);
    return counts;
  }
  if (in.take("{")) {
    const std::string form = "write heap counts as {2,3} or {2+}";
    std::uint64_t counts = 0;
    do {
      const std::uint64_t count = take_decimal(in, kManyParts - 1, form);
      counts |= (in.take("+") ? kAnyCount : 1) << count;
      in.skip_spaces();
    } while (in.take(","));
    if (in.peek() == '-' || in.peek() == '.') in.fail("ranges of heap counts are not supported; " + form);
    if (!in.take("}")) in.fail("a '}' is missing; " + form);
    return counts;
  }
  for (std::size_t counts = 0; counts < kDigitSymbols.size(); ++counts) {
    if (to_lower(in.peek()) != to_lower(kDigitSymbols[counts])) continue;
    in.skip(1);
    return counts;
  }
  if (in.peek() == '(' || in.rest().starts_with("..") || in.rest().starts_with("\u2026")) {
    in.fail("parentheses and dots are not supported for repeating digits; use square brackets, as in 0.6[1]");
  }
  if (in.peek() == '!' || in.peek() == '?' || in.peek() == '=') {
    in.fail("the suffix " + in.next_character() + " must follow a digit, and a digit takes only one");
  }
  in.fail(in.next_character() + " is not a digit" + kAdvice);
}

Digit take_digit(Scanner& in) {
  Digit digit{take_part_counts(in)};
  in.skip_spaces();
  if (in.take("!")) {
    digit.condition = Condition::kAllDifferent;
  } else if (in.take("?")) {
    digit.condition = digit.most_parts() == 2 ? Condition::kAllDifferent : Condition::kNotAllEqual;
  } else if (in.take("=")) {
    digit.condition = Condition::kAllEqual;
  }
  if (digit.most_parts() < 2) digit.condition = Condition::kNone;
  in.skip_spaces();
  return digit;
}

// The digit before the point, and the point.
Digit take_leading_digit(Scanner& in) {
  if (take_point(in)) return {};
  const bool any = in.peek() == '*';
  Digit digit = take_digit(in);
  if (any) digit.part_counts = kSplitCounts;
  if (!take_point(in)) in.fail(std::string("a code needs a point, with at most one digit before it") + kAdvice);
  if (digit.allows(0) || digit.allows(1)) {
    in.fail("the digit before the point must be 0, 4, 8, C, ...: a move that removes nothing must split the heap");
  }
  return digit;
}

struct Code {
  std::vector<Digit> digits;  // from the one before the point
  std::vector<Digit> cycle;
};

Code take_code(Scanner& in) {
  Code code{{take_leading_digit(in)}, {}};
  const auto add_digit = [&](std::vector<Digit>& digits) {
    digits.push_back(take_digit(in));
    if (std::ssize(code.digits) + std::ssize(code.cycle) > kMaxDigits + 1) {
      in.fail("the code is too long; the limit is " + with_commas(kMaxDigits) + " digits after the point");
    }
  };
  in.skip_spaces();
  if (in.done() && code.digits[0] == Digit{}) in.fail(std::string("the code is empty") + kAdvice);
  while (!in.done() && in.peek() != '[') add_digit(code.digits);
  if (in.take("[")) {
    for (in.skip_spaces(); !in.take("]"); add_digit(code.cycle)) {
      if (in.done()) in.fail("a ']' is missing; write repeating digits as in 0.6[1]");
    }
    in.skip_spaces();
    if (code.cycle.empty()) in.fail("the brackets hold no digit; write repeating digits as in 0.6[1]");
    if (!in.done()) in.fail("nothing may follow the repeating digits");
  }
  return code;
}

// The shortest cycle, started as early as it can be; no trailing zeros.
void shorten(Code& code) {
  auto& [digits, cycle] = code;
  for (std::size_t length = 1; length < cycle.size(); ++length) {
    if (cycle.size() % length == 0 && std::equal(cycle.begin() + length, cycle.end(), cycle.begin())) {
      cycle.resize(length);
    }
  }
  if (cycle == std::vector{Digit{}}) cycle.clear();
  while (digits.size() > 1 && digits.back() == (cycle.empty() ? Digit{} : cycle.back())) {
    digits.pop_back();
    if (!cycle.empty()) std::rotate(cycle.begin(), cycle.end() - 1, cycle.end());
  }
}

std::string text_of(const Digit& digit) {
  std::string text;
  if (digit.part_counts < kDigitSymbols.size()) {
    text += kDigitSymbols[digit.part_counts];
  } else if (digit.part_counts == kAnyCount) {
    text += '*';
  } else if (!digit.allows(kManyParts)) {
    text += fmt::format("&{};", digit.part_counts);
  } else {
    const int open_from = 64 - std::countl_one(digit.part_counts);
    text += '{';
    for (int count = 0; count < open_from; ++count) {
      if (digit.allows(count)) text += fmt::format("{},", count);
    }
    text += fmt::format("{}+}}", open_from);
  }
  if (digit.condition != Condition::kNone) text += " !?="[static_cast<int>(digit.condition)];
  return text;
}

std::string text_of(const Code& code) {
  std::string text = text_of(code.digits[0]) + '.';
  for (std::size_t k = 1; k < code.digits.size(); ++k) text += text_of(code.digits[k]);
  if (code.cycle.empty()) return code.digits.size() > 1 ? text : text + '0';
  text += '[';
  for (const Digit& digit : code.cycle) text += text_of(digit);
  return text + ']';
}

Rules read_code(Scanner in) {
  Code code = take_code(in);
  shorten(code);
  Rules rules;
  rules.name = text_of(code);
  if (rules.name == kGrundyCode) rules.name = std::string("grundy");
  for (Heap k = 0; k < std::ssize(code.digits); ++k) {
    if (code.digits[k] != Digit{}) rules.removals.push_back({k, code.digits[k]});
  }
  if (!code.cycle.empty()) rules.cycle_from = std::ssize(code.digits);
  rules.cycle = std::move(code.cycle);
  return rules;
}

Rules read_subtraction_set(Scanner in) {
  const std::string advice = "; write a set such as sub:1,3,4";
  in.skip_spaces();
  const bool braced = in.take("{");
  std::vector<Heap> members;
  do {
    in.skip_spaces();
    const std::string_view member = in.rest().substr(0, in.rest().find_first_of(",}"));
    if (member.empty()) in.fail("a member is missing" + advice);
    if (member.find('-') != member.npos || member.find("..") != member.npos) {
      in.fail("ranges and negative members are not supported" + advice);
    }
    // This also refuses sub:1,000, whose comma was meant for thousands.
    if (member[0] == '0') in.fail("a member may not be 0 or start with 0" + advice);
    members.push_back(parse_count(member, "subtraction set member"));
    if (members.back() < 1 || members.back() > kMaxSubtrahend) {
      in.fail("members run from 1 to the limit of " + with_commas(kMaxSubtrahend));
    }
    in.skip(member.size());
  } while (in.take(","));
  const bool closed = in.take("}");
  in.skip_spaces();
  if (closed != braced || !in.done()) in.fail("braces must enclose the whole set" + advice);

  std::sort(members.begin(), members.end());
  members.erase(std::unique(members.begin(), members.end()), members.end());
  Rules rules;
  for (const Heap member : members) rules.removals.push_back({member, Digit{3}});
  rules.name = fmt::format("sub:{}", fmt::join(members, ","));
  return rules;
}

Rules read_game(std::string_view text) {
  Scanner in(text, "game");
  in.skip_spaces();
  if (in.done()) in.fail(std::string("it is empty") + kAdvice);

  const std::string name = plain_name(in);
  for (const auto& [known, code] : kNames) {
    if (name == known) return read_code(Scanner(code, "game"));
  }
  if (name == "couples") {
    return {.name = name, .removals = {{0, Digit{4}}}, .cycle = {}, .cycle_from = 0, .smallest_split = 3};
  }
  if (Scanner set = in; set.take("sub")) {
    set.skip_spaces();
    if (set.take(":")) return read_subtraction_set(set);
  }
  const auto letter = [](char c) { return c >= 'a' && c <= 'z'; };
  if (name.size() > 1 && letter(name[0]) && letter(name[1])) {
    in.fail(
        "no heap game has this name; write a code such as 0.77, a set such as sub:1,3,4, or one of grundy, kayles, "
        "dawsons-kayles, dawsons-chess, officers, treblecross, nim, lasker, couples; play also takes sticks, "
        "turtles, mock-turtles, wythoff, welter and moore:K");
  }
  return read_code(in);
}

}  // namespace

Game Game::parse(std::string_view text) { return Game(std::make_shared<const Rules>(read_game(text))); }

std::optional<Game> game_named(const std::string& text) {
  try {
    return Game::parse(text);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

const std::string& Game::name() const { return rules_->name; }

}  // namespace grundy
