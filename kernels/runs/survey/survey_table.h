// A survey's rows, sorted by game, as a file, as JSON and for people.
#pragma once

#include <string>
#include <vector>

#include "kernels/runs/survey/survey_row.h"

namespace grundy {

std::size_t count_rows(const std::vector<SurveyRow>& rows, Status status);

std::string survey_csv(const std::vector<SurveyRow>& rows);

// `table` is the path of the CSV file.
std::string survey_json(const std::vector<SurveyRow>& rows, Heap to, const std::string& table);

// The solved games, then one line of totals.
std::string survey_text(const std::vector<SurveyRow>& rows, Heap to, const std::string& table);

}  // namespace grundy
