// One line of survey.csv.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workflow/survey/figures.h"

namespace grundy {

// Why a game ended. kWaiting: the survey was stopped before its turn.
enum class Status { kWaiting, kPeriod, kReached, kTime, kSignal, kFailed };

std::string name_of(Status status);

struct SurveyRow {
  std::string game;
  std::string same_as;  // the game without its idle moves; empty if it has none
  std::string standard_form;
  Heap shift = 0;
  std::string run;  // within the survey's folder: of a standard form with the same values as this one
  Status status = Status::kWaiting;
  std::optional<Figures> figures;
  double seconds = 0;  // of that run, over all resumes
  std::string error;
  std::string agrees_with;  // the leader fills it in, once all rows are known
  Headway headway = Headway::kNotNeeded;
};

// For a message between ranks, which all run the same program.
std::string pack(const std::vector<SurveyRow>& rows);
std::vector<SurveyRow> unpack(const std::string& message);

}  // namespace grundy
