// A cursor over a user's text, for the parsers of games and numbers.
#pragma once

#include <string>
#include <string_view>

#include "kernels/support/messages.h"

namespace grundy {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Takes the leading digits off `text`.
inline std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

class Scanner {
 public:
  // Errors read: what "text": cause.
  Scanner(std::string_view text, std::string_view what) : text_(text), rest_(text), what_(what) {}

  std::string_view rest() const { return rest_; }
  bool done() const { return rest_.empty(); }
  char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }
  void skip(std::size_t bytes) { rest_.remove_prefix(bytes); }

  // Passes over `token`, given in lower case, if it comes next in either case.
  bool take(std::string_view token);
  std::string_view take_digits() { return grundy::take_digits(rest_); }
  void skip_spaces();

  // The next character, in single quotes.
  std::string next_character() const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string_view text_;
  std::string_view rest_;
  std::string_view what_;
};

// The rest of the text in lower case, without spaces, hyphens or apostrophes.
std::string plain_name(Scanner in);

}  // namespace grundy
