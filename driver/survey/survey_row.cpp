#include "driver/survey/survey_row.h"

#include <array>
#include <cstring>
#include <string_view>
#include <type_traits>

namespace grundy {
namespace {

void for_each_field(auto& row, auto visit) {
  [&](auto&... fields) { (visit(fields), ...); }(row.game, row.standard_form, row.shift, row.run, row.status,
                                                 row.figures, row.seconds, row.error);
}

template <typename Field>
void put(std::string& message, const Field& field) {
  if constexpr (std::is_same_v<Field, std::string>) {
    put(message, field.size());
    message += field;
  } else {
    static_assert(std::is_trivially_copyable_v<Field>);
    message.append(reinterpret_cast<const char*>(&field), sizeof field);
  }
}

template <typename Field>
void take(std::string_view& message, Field& field) {
  std::size_t size = sizeof field;
  if constexpr (std::is_same_v<Field, std::string>) {
    take(message, size);
    field = message.substr(0, size);
  } else {
    std::memcpy(static_cast<void*>(&field), message.data(), size);
  }
  message.remove_prefix(size);
}

}  // namespace

std::string name_of(Status status) {
  constexpr std::array kNames{"waiting", "period", "reached", "time", "signal", "failed"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::string pack(const std::vector<SurveyRow>& rows) {
  std::string message;
  for (const SurveyRow& row : rows) for_each_field(row, [&](const auto& field) { put(message, field); });
  return message;
}

std::vector<SurveyRow> unpack(const std::string& message) {
  std::vector<SurveyRow> rows;
  for (std::string_view rest = message; !rest.empty();) {
    for_each_field(rows.emplace_back(), [&](auto& field) { take(rest, field); });
  }
  return rows;
}

}  // namespace grundy
