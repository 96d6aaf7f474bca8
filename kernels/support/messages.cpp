#include "kernels/support/messages.h"

#include <fmt/format.h>

namespace grundy {

std::string with_commas(std::int64_t number) {
  // fmt 9 groups only unsigned numbers.
  const auto size = static_cast<std::uint64_t>(number);
  return fmt::format("{}{}", number < 0 ? "-" : "", fmt::group_digits(number < 0 ? -size : size));
}

std::string Quoter::operator()(std::string_view text) const {
  constexpr std::size_t kLongest = 160;
  std::string shown = fmt::format("{:?}", text.substr(0, kLongest));
  return text.size() > kLongest ? shown.insert(shown.size() - 1, "...") : shown;
}

}  // namespace grundy
