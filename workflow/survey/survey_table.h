// A survey's rows, sorted by game, as columns and as JSON.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "workflow/survey/survey_row.h"

namespace grundy {

inline constexpr const char* kSurveyTable = "survey.csv";
inline constexpr const char* kPartialSurveyTable = "survey.partial.csv";
inline constexpr const char* kAgreesWith = "agrees_with";  // the last column

std::size_t count_rows(const std::vector<SurveyRow>& rows, Status status);
std::size_t count_forms(const std::vector<SurveyRow>& rows);

// Every row has every column, in the order of the file.
nlohmann::ordered_json survey_columns(const SurveyRow& row);

// As the file holds it, before any quoting.
std::string cell_text(const nlohmann::ordered_json& cell);

// `table` is the path of the CSV file.
std::string survey_json(const std::vector<SurveyRow>& rows, Heap to, const std::string& table);

}  // namespace grundy
