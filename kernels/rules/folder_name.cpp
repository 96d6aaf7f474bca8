#include "kernels/rules/folder_name.h"

#include <string_view>

#include <fmt/format.h>

namespace grundy {
namespace {

std::string_view folder_spelling(const char& symbol) {
  switch (symbol) {
    case ':':
    case ',':
      return "-";
    case '[':
      return "_rep_";
    case ']':
      return "";
    case '&':
      return "_digit";
    case '{':
      return "_parts";
    case '+':
      return "up";
    case ';':
    case '}':
      return "_";
    case '*':
      return "_any_";
    case '!':
      return "_different_";
    case '?':
      return "_unequal_";
    case '=':
      return "_equal_";
    default:
      return {&symbol, 1};
  }
}

// FNV-1a, 128 bits, in hexadecimal.
std::string hash_of(std::string_view text) {
  using Wide = unsigned __int128;
  Wide hash = Wide{0x6c62272e07bb0142} << 64 | 0x62b821756295c58d;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * (Wide{1} << 88 | 0x13b);
  return fmt::format("{:032x}", hash);
}

}  // namespace

std::string folder_name(const Game& game) {
  constexpr std::size_t kLongest = 100;
  std::string name;
  for (const char& symbol : game.name()) name += folder_spelling(symbol);
  if (name.size() <= kLongest) return name;
  return name.substr(0, 48) + "_x" + hash_of(game.name());
}

}  // namespace grundy
