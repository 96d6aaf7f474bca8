#include "kernels/support/messages.h"

#include "kernels/rules/scanner.h"

namespace grundy {

std::string with_commas(std::int64_t number) {
  std::string text = std::to_string(number);
  for (auto at = std::ssize(text) - 3; at > (number < 0 ? 1 : 0); at -= 3) text.insert(at, 1, ',');
  return text;
}

std::string Quoter::operator()(std::string_view text) const {
  constexpr std::size_t kLongest = 160;
  std::string shown = "\"";
  while (!text.empty() && shown.size() <= kLongest) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const std::size_t length = character_length(text);
    const bool control = byte < 0x20 || byte == 0x7F || (length == 2 && byte == 0xC2 && (text[1] & 0x20) == 0);
    if (length == 0 || control) {
      constexpr std::string_view kHex = "0123456789abcdef";
      shown += {'\\', 'x', kHex[byte >> 4], kHex[byte & 15]};
      text.remove_prefix(1);
    } else {
      if (byte == '"' || byte == '\\') shown += '\\';
      shown += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return shown + (text.empty() ? "\"" : "...\"");
}

}  // namespace grundy
