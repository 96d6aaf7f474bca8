// The figures that the literature tabulates, each exact for its row's own code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/sequence/settings.h"
#include "workflow/survey/figures.h"
#include "workflow/system/files.h"

namespace grundy {

struct PaperRow {
  std::string game;
  std::optional<Figures> figures;  // nothing for a game that its survey did not get to
  std::optional<Heap> exceptions;
  bool rare_heaps_recur = false;
  bool zeros_recur = false;
  std::string verified;  // by the run's ledgers; empty if they say nothing
  std::optional<Heap> verified_to = {};
  std::string agrees_with = {};
};

// One for a run, and one for each row of a survey. Throws InputError if the folder is neither.
std::vector<PaperRow> paper_rows(const Path& folder, const Settings& settings);

}  // namespace grundy
