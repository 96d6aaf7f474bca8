#include "kernels/rules/folder_name.h"

#include <map>
#include <string_view>

#include <fmt/format.h>

namespace grundy {
namespace {

std::string_view folder_spelling(const char& symbol) {
  static const std::map<char, std::string_view> spellings{
      {':', "-"},           {',', "-"},         {'[', "_rep_"},  {']', ""},  {'&', "_digit"},
      {'{', "_parts"},      {'+', "up"},        {';', "_"},      {'}', "_"}, {'*', "_any_"},
      {'!', "_different_"}, {'?', "_unequal_"}, {'=', "_equal_"}};
  const auto found = spellings.find(symbol);
  return found != spellings.end() ? found->second : std::string_view(&symbol, 1);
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
