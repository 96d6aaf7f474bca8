// A survey from start to end: its folder, its jobs and its table.
#pragma once

#include <vector>

#include "workflow/survey/scheduler.h"

namespace grundy {

struct SurveyResult {
  std::vector<SurveyRow> rows;  // of the games that it took up, sorted; the table has earlier ones too
  bool complete = true;         // false if it was stopped
  Path table;                   // survey.csv; if not complete, survey.partial.csv
};

struct SurveyCount {
  std::size_t runs = 0;
  std::size_t ended = 0;
  std::size_t solved = 0;
};

// Collective. The leader names the games, and it alone gets the result, and `progress` on the calling thread.
// With no games, it goes on with the open ones of the folder's survey, and throws InputError if there is no survey.
SurveyResult run_survey(Team& team, GameNames games, const SurveyOptions& options, Cores cores,
                        const std::function<void(SurveyCount)>& progress = {});

}  // namespace grundy
