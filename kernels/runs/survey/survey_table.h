// A survey's rows, sorted by game, as CSV and as JSON.
#pragma once

#include <string>
#include <vector>

#include "kernels/runs/survey/survey_row.h"

namespace grundy {

std::size_t count_rows(const std::vector<SurveyRow>& rows, Status status);
std::size_t count_forms(const std::vector<SurveyRow>& rows);

std::string survey_csv(const std::vector<SurveyRow>& rows);

// `table` is the path of the CSV file.
std::string survey_json(const std::vector<SurveyRow>& rows, Heap to, const std::string& table);

}  // namespace grundy
