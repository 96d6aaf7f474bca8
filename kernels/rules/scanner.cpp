#include "kernels/rules/scanner.h"

#include "grundy/errors.h"
#include "kernels/support/messages.h"

namespace grundy {

std::size_t character_length(std::string_view text) {
  if (text.empty()) return 0;
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  for (std::size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
  }
  // Overlong forms, surrogates and what lies past U+10FFFF.
  const auto second = static_cast<unsigned char>(text[1]);
  const bool barred = (lead == 0xE0 && second < 0xA0) || (lead == 0xED && second > 0x9F) ||
                      (lead == 0xF0 && second < 0x90) || (lead == 0xF4 && second > 0x8F);
  return barred ? 0 : length;
}

bool Scanner::take(std::string_view token) {
  if (rest_.size() < token.size()) return false;
  for (std::size_t i = 0; i < token.size(); ++i) {
    if (to_lower(rest_[i]) != token[i]) return false;
  }
  skip(token.size());
  return true;
}

std::string_view Scanner::take_digits() {
  const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
  skip(digits.size());
  return digits;
}

void Scanner::skip_spaces() {
  // The last three come with text pasted from a paper: no-break, thin and narrow spaces.
  while (take(" ") || take("\t") || take("\r") || take("\n") || take("\u00A0") || take("\u2009") || take("\u202F")) {
  }
}

std::string Scanner::next_character() const {
  const std::size_t length = character_length(rest_);
  std::string shown = quoted(rest_.substr(0, length > 0 ? length : 1));
  shown.front() = shown.back() = '\'';
  return shown;
}

void Scanner::fail(const std::string& cause) const {
  throw InputError(std::string(what_) + " " + quoted(text_) + ": " + cause);
}

}  // namespace grundy
