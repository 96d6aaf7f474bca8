#include "kernels/runs/text/whole_number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "kernels/rules/scanner.h"

namespace grundy {
namespace {

using Result = WholeNumberReader::Result;

constexpr Result kNotWhole{0, "is not a whole number of 0 or more"};
constexpr Result kTooLarge{0, "is too large"};

// Spreadsheets round what they show from 12 digits on.
constexpr std::uint64_t kFirstRounded = 100'000'000'000;

Result from_digits(std::string_view digits) {
  Result result;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), result.number);
  if (error == std::errc::invalid_argument || end != digits.data() + digits.size()) return kNotWhole;
  return error == std::errc() ? result : kTooLarge;
}

// The digits of 1,234,567 or the like; empty if the cell is not grouped so.
std::string ungrouped(std::string_view cell) {
  constexpr std::array<std::string_view, 8> kMarks = {",",           ".", " ", "'", "_", "\xC2\xA0", "\xE2\x80\xAF",
                                                      "\xE2\x80\x99"};
  std::string digits(take_digits(cell));
  const auto* mark = std::ranges::find_if(kMarks, [&](std::string_view each) { return cell.starts_with(each); });
  if (mark == kMarks.end() || digits.empty() || digits.size() > 3 || digits.front() == '0') return "";
  while (cell.starts_with(*mark)) {
    cell.remove_prefix(mark->size());
    const std::string_view group = take_digits(cell);
    if (group.size() != 3) return "";
    digits += group;
  }
  return cell.empty() ? digits : "";
}

}  // namespace

bool WholeNumberReader::looks_numeric(std::string_view cell) {
  if (cell.find_first_of("+-*") == 0) cell.remove_prefix(1);
  if (take_digits(cell).empty()) return false;
  return cell.find_first_not_of("0123456789.,' _eE+-\xC2\xA0\xE2\x80\xAF\x99") == std::string_view::npos;
}

Result WholeNumberReader::read(std::string_view cell, std::optional<std::uint64_t> expected) {
  if (const Result plain = from_digits(cell); plain.problem == nullptr) return plain;
  if (cell.starts_with('+') || cell.starts_with('*')) cell.remove_prefix(1);

  const std::string digits = ungrouped(cell);
  if (digits.empty()) return read_decimal(cell, expected);
  const Result grouped = from_digits(digits);
  const char mark = cell[cell.size() - 4];
  if (digits.size() > 6 || (mark != '.' && mark != ',')) return grouped;
  if (mark == decimal_mark_) return read_decimal(cell, expected);
  if (decimal_mark_ == 0 && grouped.number != expected && (mark == '.' || comma_is_doubtful_)) {
    return {0, "could have decimals or a mark of thousands; save the numbers as plain digits"};
  }
  return grouped;
}

Result WholeNumberReader::read_decimal(std::string_view cell, std::optional<std::uint64_t> expected) {
  std::string digits(take_digits(cell));
  if (digits.empty()) return kNotWhole;
  std::string_view fraction;
  if (cell.starts_with('.') || cell.starts_with(',')) {
    decimal_mark_ = cell.front();
    cell.remove_prefix(1);
    fraction = take_digits(cell);
  }
  std::size_t exponent = 0;
  if (cell.starts_with('e') || cell.starts_with('E')) {
    cell.remove_prefix(cell.substr(1).starts_with('+') ? 2 : 1);
    const Result power = from_digits(cell);
    if (power.problem != nullptr) return power;
    if (power.number > 20) return kTooLarge;
    exponent = power.number;
  } else if (!cell.empty()) {
    return kNotWhole;
  }
  if (fraction.find_first_not_of('0', exponent) != std::string_view::npos) return kNotWhole;

  const std::size_t padding = exponent - std::min(exponent, fraction.size());
  const Result result = from_digits(digits.append(fraction.substr(0, exponent)).append(padding, '0'));
  if (result.problem == nullptr && padding > 0 && result.number != expected &&
      (!fraction.empty() || result.number >= kFirstRounded)) {
    return {0, "may have been rounded; save the numbers with all their digits"};
  }
  return result;
}

}  // namespace grundy
