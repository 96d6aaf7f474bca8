#include "kernels/rules/numbers.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "kernels/rules/scanner.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

// sum = product {(+|-) product};  product = power {* power};  power = atom [^ power];  atom = number | (sum)
class CountParser {
 public:
  CountParser(std::string_view text, std::string_view what) : in_(text, what) {}

  Heap parse() {
    const Wide count = sum(0);
    if (!in_.done()) unexpected();
    if (count < 0) in_.fail("it is negative; counts start at 0");
    if (count > kMaxHeap) too_large();
    return static_cast<Heap>(count);
  }

 private:
  using Wide = __int128;
  static constexpr Wide kLargestStep = Wide{1} << 120;
  static constexpr int kDeepest = 32;

  [[noreturn]] void too_large() const { in_.fail("it is past the limit of 2^62"); }
  [[noreturn]] void fractional() const { in_.fail("it is not a whole number"); }
  [[noreturn]] void unexpected() const {
    in_.fail((in_.done() ? "a number is missing" : "unexpected " + in_.next_character()) +
             "; write a count such as 1000000, 1e9 or 2^35-1");
  }

  static Wide magnitude(Wide a) { return a < 0 ? -a : a; }

  Wide plus(Wide a, Wide b) const {
    if (magnitude(a + b) > kLargestStep) too_large();
    return a + b;
  }

  Wide times(Wide a, Wide b) const {
    if (a != 0 && magnitude(b) > kLargestStep / magnitude(a)) too_large();
    return a * b;
  }

  Wide sum(int depth) {
    Wide total = product(depth);
    while (true) {
      if (in_.take("+")) {
        total = plus(total, product(depth));
      } else if (in_.take("-")) {
        total = plus(total, -product(depth));
      } else {
        return total;
      }
    }
  }

  Wide product(int depth) {
    Wide total = power(depth);
    while (in_.take("*")) total = times(total, power(depth));
    return total;
  }

  Wide power(int depth) {
    if (depth > kDeepest) in_.fail("it is nested more than " + with_commas(kDeepest) + " deep");
    in_.skip_spaces();
    const Wide base = atom(depth);
    in_.skip_spaces();
    if (!in_.take("^") && !in_.take("**")) return base;
    Wide exponent = power(depth + 1);
    if (exponent < 0) fractional();
    if (magnitude(base) <= 1 && exponent > 2) exponent = 2 - exponent % 2;
    Wide result = 1;
    for (; exponent > 0; --exponent) result = times(result, base);
    return result;
  }

  Wide atom(int depth) {
    if (in_.peek() == '-' && is_digit(in_.peek(1))) in_.fail("negative numbers are not allowed; counts start at 0");
    if (!in_.take("(")) return number();
    const Wide inner = sum(depth + 1);
    if (!in_.take(")")) in_.fail("a ')' is missing");
    return inner;
  }

  // The digits before a decimal point, without their separators.
  std::string whole_digits() {
    std::string digits(in_.take_digits());
    if (digits.empty()) return digits;
    const char separator = in_.peek();
    const bool may_start_groups = digits.size() <= 3 && digits[0] != '0';
    while ((separator == ',' || separator == '_') && in_.peek() == separator && is_digit(in_.peek(1))) {
      in_.skip(1);
      const std::string_view group = in_.take_digits();
      if (separator == ',' && (group.size() != 3 || !may_start_groups)) {
        in_.fail("commas must separate groups of three digits, as in 1,000,000");
      }
      digits += group;
    }
    return digits;
  }

  Wide number() {
    std::string digits = whole_digits();
    const bool has_point = in_.peek() == '.' && is_digit(in_.peek(1));
    if (digits.empty() && !has_point) unexpected();
    Wide scale = 0;
    if (has_point) {
      in_.skip(1);
      const std::string_view fraction = in_.take_digits();
      digits += fraction;
      scale = -std::ssize(fraction);
    }
    if (in_.take("e")) {
      const bool negative = !in_.take("+") && in_.take("-");
      if (!is_digit(in_.peek())) unexpected();
      scale += (negative ? -1 : 1) * value_of(in_.take_digits());
    } else if (scale == -3 && digits.ends_with("000")) {
      in_.fail("a point does not separate thousands; write 1000, 1_000 or 1,000");
    }
    for (; !digits.empty() && digits.back() == '0'; digits.pop_back()) ++scale;
    if (digits.empty()) return 0;
    if (scale < 0) fractional();
    Wide result = value_of(digits);
    for (; scale > 0; --scale) result = times(result, 10);
    return result;
  }

  Wide value_of(std::string_view digits) const {
    Wide result = 0;
    for (const char digit : digits) result = plus(times(result, 10), digit - '0');
    return result;
  }

  Scanner in_;
};

struct Unit {
  std::initializer_list<std::string_view> names;
  double size;
};

// One decimal number and its unit. Returns their product, and the unit's size in `unit_size`.
double take_quantity(Scanner& in, std::initializer_list<Unit> units, const std::string& advice, double& unit_size) {
  in.skip_spaces();
  if (in.peek() == '-') in.fail("it is negative; " + advice);
  std::string digits(in.take_digits());
  const std::string_view fraction = in.take(".") ? in.take_digits() : "";
  digits += fraction;
  if (digits.empty())
    in.fail((in.done() ? "a number is missing; " : "unexpected " + in.next_character() + "; ") + advice);
  if (digits.size() > 30) in.fail("it has more than 30 digits; " + advice);
  double number = 0;
  for (const char digit : digits) number = number * 10 + (digit - '0');

  in.skip_spaces();
  if (in.done()) in.fail("the unit is missing; " + advice);
  std::string name;
  for (; to_lower(in.peek()) >= 'a' && to_lower(in.peek()) <= 'z'; in.skip(1)) name += to_lower(in.peek());
  if (name.empty()) in.fail("unexpected " + in.next_character() + "; " + advice);
  in.skip_spaces();
  for (const Unit& unit : units) {
    if (std::ranges::find(unit.names, name) == unit.names.end()) continue;
    unit_size = unit.size;
    return number * unit.size / std::pow(10.0, std::ssize(fraction));
  }
  in.fail(quoted(name) + " is not a unit; " + advice);
}

}  // namespace

Heap parse_count(std::string_view text, std::string_view what) { return CountParser(text, what).parse(); }

double parse_duration(std::string_view text, std::string_view what) {
  constexpr double kDay = 86400;
  const std::string advice = "write a duration such as 0.2s, 5m, 12h or 1h30m";
  Scanner in(text, what);
  double seconds = 0;
  double previous_unit = HUGE_VAL;
  do {
    double unit = 0;
    seconds += take_quantity(in,
                             {{{"ms"}, 0.001},
                              {{"s", "sec", "secs", "second", "seconds"}, 1},
                              {{"m", "min", "mins", "minute", "minutes"}, 60},
                              {{"h", "hr", "hrs", "hour", "hours"}, 3600},
                              {{"d", "day", "days"}, kDay}},
                             advice, unit);
    if (unit >= previous_unit) in.fail("each unit must be smaller than the one before; " + advice);
    previous_unit = unit;
  } while (!in.done());
  // A century in nanoseconds still fits the clocks' 64 bits.
  if (seconds > 36525 * kDay) in.fail("it is past the limit of 100 years");
  return seconds;
}

std::uint64_t parse_size(std::string_view text, std::string_view what) {
  const std::string advice = "write a size such as 600M or 4G";
  Scanner in(text, what);
  double unit = 0;
  const double bytes = take_quantity(in,
                                     {{{"b"}, 1},
                                      {{"k", "kb", "kib"}, 0x1p10},
                                      {{"m", "mb", "mib"}, 0x1p20},
                                      {{"g", "gb", "gib"}, 0x1p30},
                                      {{"t", "tb", "tib"}, 0x1p40}},
                                     advice, unit);
  if (!in.done()) in.fail("unexpected " + in.next_character() + "; " + advice);
  if (bytes < 1) in.fail("it is less than one byte; " + advice);
  if (bytes > 0x1p62) in.fail("it is past the limit of 2^62 bytes");
  return static_cast<std::uint64_t>(bytes);
}

}  // namespace grundy
