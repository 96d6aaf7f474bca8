#include "kernels/support/messages.h"

#include <fmt/format.h>

namespace grundy {

std::string with_commas(std::int64_t number) {
  // fmt 9 groups only unsigned numbers.
  const auto size = static_cast<std::uint64_t>(number);
  return fmt::format("{}{}", number < 0 ? "-" : "", fmt::group_digits(number < 0 ? -size : size));
}

std::string Quoter::operator()(std::string_view text) const {
  std::size_t length = 160;
  while (length < std::min<std::size_t>(text.size(), 163) && (text[length] & 0xC0) == 0x80) ++length;  // within UTF-8
  std::string shown = fmt::format("{:?}", text.substr(0, length));
  return text.size() > length ? shown.insert(shown.size() - 1, "...") : shown;
}

}  // namespace grundy
