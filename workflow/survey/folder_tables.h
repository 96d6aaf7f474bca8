// The two tables of a survey's folder. Each has a row for every game that the folder was ever asked for. A command that
// is stopped writes only the partial one, so that a whole table is never lost.
#pragma once

#include <map>

#include "kernels/sequence/settings.h"
#include "workflow/survey/patterns.h"
#include "workflow/survey/survey_row.h"
#include "workflow/system/files.h"

namespace grundy {

class FolderTables {
 public:
  // Reads those that are there. Throws InputError for a file of their names that is not a survey's table.
  explicit FolderTables(Path folder);

  bool has(const std::string& game) const { return whole_.contains(game) || partial_.contains(game); }

  // Those without a proved period of either kind.
  GameNames open_games() const;

  // Each writes these rows, and the earlier ones of all other games, and returns the file. Only the whole table says
  // which games agree, and the rows are told too. That may read runs, and throw Interrupted before it writes.
  Path write_partial(const std::vector<SurveyRow>& rows) const;
  Path write_whole(std::vector<SurveyRow>& rows, const Settings& settings) const;

 private:
  struct Line {
    std::string text;  // up to the last cell, `agrees_with`, which any other row may change
    bool ended;        // false if the game was waiting, or was stopped by a signal
    bool open;
    SurveyRow row;  // of an earlier command, only what find_agreeing_games needs
  };
  using Lines = std::map<std::string, Line>;  // by game

  Lines read(const char* name) const;
  Path write(const char* name, const Lines& lines) const;
  static Lines lines_of(const std::vector<SurveyRow>& rows);
  static Lines updated(Lines earlier, const Lines& later);

  Path folder_;
  Lines whole_;
  Lines partial_;
};

}  // namespace grundy
