#include "kernels/rules/digit_text.h"

#include <charconv>

#include <fmt/ranges.h>

namespace grundy {
namespace {

constexpr std::string_view kDigitSymbols = "0123456789ABCDEFGHIJKLMNOPQRSTUV";
constexpr std::array<std::string_view, 4> kSuffixes{"", "!", "?", "="};  // by condition
constexpr std::uint64_t kAnyCount = ~std::uint64_t{0};
constexpr std::uint64_t kSplitCounts = kAnyCount << 2;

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

Condition take_suffix(Scanner& in) {
  for (std::size_t i = 1; i < kSuffixes.size(); ++i) {
    if (!in.take(kSuffixes[i])) continue;
    in.skip_spaces();
    return kConditions[i];
  }
  return Condition::kNone;
}

void add_counts(Digit& digit, std::uint64_t counts, Condition condition) {
  digit.part_counts |= counts;
  if (condition != Condition::kNone) digit.restricted[static_cast<int>(condition) - 1] |= counts & kSplitCounts;
}

// From after the opening brace.
Digit take_listed_counts(Scanner& in) {
  const std::string form = "write heap counts as {2,3}, {2+} or {1,2!}";
  Digit digit;
  do {
    const std::uint64_t count = take_decimal(in, kManyParts - 1, form);
    Condition condition = take_suffix(in);
    const std::uint64_t counts = (in.take("+") ? kAnyCount : 1) << count;
    in.skip_spaces();
    if (condition == Condition::kNone) condition = take_suffix(in);
    if (take_suffix(in) != Condition::kNone) in.fail("a heap count takes only one suffix");
    if ((counts & kSplitCounts & digit.part_counts & ~digit.splits_under(condition).part_counts) != 0) {
      in.fail("a heap count is listed twice, with different suffixes");
    }
    add_counts(digit, counts, condition);
  } while (in.take(","));
  if (in.peek() == '-' || in.peek() == '.') in.fail("ranges of heap counts are not supported; " + form);
  if (!in.take("}")) in.fail("a '}' is missing; " + form);
  return digit;
}

Digit take_part_counts(Scanner& in) {
  if (in.take("*")) return {kAnyCount};
  if (in.take("{")) return take_listed_counts(in);
  if (in.take("&")) {
    const std::string form = "write a digit in decimal as &40;";
    const std::uint64_t counts = take_decimal(in, kAnyCount >> 1, form);
    if (!in.take(";")) in.fail("a ';' is missing; " + form);
    return {counts};
  }
  for (std::size_t counts = 0; counts < kDigitSymbols.size(); ++counts) {
    if (to_lower(in.peek()) != to_lower(kDigitSymbols[counts])) continue;
    in.skip(1);
    return {counts};
  }
  if (in.peek() == '(' || in.rest().starts_with("..") || in.rest().starts_with("\u2026")) {
    in.fail("parentheses and dots are not supported for repeating digits; use square brackets, as in 0.6[1]");
  }
  if (in.peek() == '!' || in.peek() == '?' || in.peek() == '=') {
    in.fail("the suffix " + in.next_character() + " must follow a digit, and a digit takes only one");
  }
  in.fail(in.next_character() + " is not a digit" + kGameAdvice);
}

// For two parts ! and ? say the same. They get ? only where that lets the whole digit have one suffix.
void unify_two_parts(Digit& digit) {
  auto& [different, unequal, equal] = digit.restricted;
  const std::uint64_t two = (different | unequal) & Digit::bit_of(2);
  different &= ~two;
  unequal &= ~two;
  (unequal != 0 && (unequal | two) == (digit.part_counts & kSplitCounts) ? unequal : different) |= two;
}

std::string listed_counts(const Digit& digit, bool with_suffixes) {
  int last = digit.most_parts();
  const bool open = last == kManyParts;
  while (open && last > 0 && digit.allows(last - 1) &&
         (!with_suffixes || digit.condition(last - 1) == digit.condition(last))) {
    --last;
  }
  std::vector<std::string> counts;
  for (int count = 0; count <= last; ++count) {
    const std::string_view suffix = kSuffixes[with_suffixes ? static_cast<int>(digit.condition(count)) : 0];
    if (digit.allows(count)) counts.push_back(fmt::format("{}{}", count, suffix));
  }
  return fmt::format("{{{}{}}}", fmt::join(counts, ","), open ? "+" : "");
}

}  // namespace

Digit take_digit(Scanner& in) {
  Digit digit = take_part_counts(in);
  in.skip_spaces();
  if (const Condition condition = take_suffix(in); condition != Condition::kNone) {
    if (digit.has_conditions()) in.fail("a digit takes its suffixes inside the braces or after them, not both");
    add_counts(digit, digit.part_counts, condition);
  }
  unify_two_parts(digit);
  return digit;
}

std::string text_of(const Digit& digit) {
  const std::uint64_t counts = digit.part_counts;
  const Condition condition = digit.condition(digit.most_parts());
  if (digit.splits_under(condition).part_counts != (counts & kSplitCounts)) return listed_counts(digit, true);
  std::string text = counts < kDigitSymbols.size() ? std::string(1, kDigitSymbols[counts])
                     : counts == kAnyCount         ? std::string(1, '*')
                     : digit.allows(kManyParts)    ? listed_counts(digit, false)
                                                   : fmt::format("&{};", counts);
  return text.append(kSuffixes[static_cast<int>(condition)]);
}

}  // namespace grundy
