#include "kernels/runs/store/summary.h"

#include <array>
#include <charconv>
#include <cstdio>

namespace grundy {

std::string name_of(Keep keep) { return keep == Keep::kAll ? "all" : "waypoints"; }

std::string name_of(Stopped stopped) {
  constexpr std::array kNames{"", "reached", "period", "time", "signal"};
  return kNames.at(static_cast<std::size_t>(stopped));
}

std::string signature_text(std::uint32_t signature) {
  std::array<char, 9> text{};
  std::snprintf(text.data(), text.size(), "%08x", signature);
  return text.data();
}

std::optional<std::uint32_t> parse_signature(const std::string& text) {
  std::uint32_t signature = 0;
  std::from_chars(text.data(), text.data() + text.size(), signature, 16);
  return text == signature_text(signature) ? std::optional(signature) : std::nullopt;
}

}  // namespace grundy
