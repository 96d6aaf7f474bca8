#include "kernels/rules/scanner.h"

#include <algorithm>

#include "grundy/errors.h"

namespace grundy {

bool Scanner::take(std::string_view token) {
  if (!std::ranges::equal(rest_.substr(0, token.size()), token, {}, to_lower)) return false;
  skip(token.size());
  return true;
}

void Scanner::skip_spaces() {
  // The last three come with text pasted from a paper: no-break, thin and narrow spaces.
  while (take(" ") || take("\t") || take("\r") || take("\n") || take("\u00A0") || take("\u2009") || take("\u202F")) {
  }
}

std::string Scanner::next_character() const {
  std::size_t length = 1;
  while ((peek(length) & 0xC0) == 0x80) ++length;  // the rest of a UTF-8 character
  std::string shown = quoted(rest_.substr(0, length));
  shown.front() = shown.back() = '\'';
  return shown;
}

void Scanner::fail(const std::string& cause) const {
  throw InputError(std::string(what_) + " " + quoted(text_) + ": " + cause);
}

std::string plain_name(Scanner in) {
  std::string name;
  for (in.skip_spaces(); !in.done(); in.skip_spaces()) {
    if (in.take("-") || in.take("_") || in.take("'") || in.take("\u2019")) continue;
    name += to_lower(in.peek());
    in.skip(1);
  }
  return name;
}

}  // namespace grundy
