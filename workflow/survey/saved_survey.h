// A survey's folder, read back: each row as its table states it, and as its run gives it.
#pragma once

#include <map>

#include "workflow/store/run_reader.h"
#include "workflow/survey/survey_row.h"

namespace grundy {

// The whole table, or else the partial one. Nothing if the folder has neither.
std::optional<Path> survey_table_in(const Path& folder);

struct SavedRow {
  std::size_t number = 0;  // from 0
  std::string where;       // its file and line
  Game game;
  std::map<std::string, std::string> cells;  // by column
  std::optional<Heap> last_heap;             // nothing if the game failed, or was still waiting

  const std::string& run() const { return cells.at("run"); }
  bool states(const std::string& column) const { return cells.contains(column) && !cells.at(column).empty(); }

  // Whether it has no proved period of either kind.
  bool is_open() const { return !states("period") && !states("saltus"); }
};

// Throws InputError, naming the line.
std::vector<SavedRow> read_survey(const Path& table);

// Throws InputError unless the row has the columns that every version writes.
void require_survey_columns(const SavedRow& row);

// Leaves out of `derived` what its run has proved since the row was written.
SurveyRow as_of(const SavedRow& stated, SurveyRow derived);

// Of the rows that have figures. Ascending.
std::vector<std::string> runs_of(const std::vector<SavedRow>& rows);

// Calls `take` for each row that has figures, run by run, with those that the run gives up to the row's last heap.
// Throws Error if a row names a run that has not the values of its game.
void derive_rows(const Path& folder, const std::vector<SavedRow>& rows, const Settings& settings,
                 const std::function<void(const SavedRow& stated, const SurveyRow& derived, RunReader& run)>& take);

}  // namespace grundy
