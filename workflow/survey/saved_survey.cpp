#include "workflow/survey/saved_survey.h"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "kernels/rules/numbers.h"
#include "kernels/rules/standard_form.h"
#include "workflow/survey/form_job.h"
#include "workflow/survey/survey_table.h"
#include "workflow/text/table_reader.h"

namespace grundy {
namespace {

SavedRow saved_row(std::size_t number, const std::string& where, const Row& header, const Row& row) {
  if (row.cells.size() > header.cells.size()) throw InputError("it has more cells than the header");
  std::map<std::string, std::string> cells;
  for (std::size_t i = 0; i < header.cells.size(); ++i)
    cells[header.cells[i]] = i < row.cells.size() ? row.cells[i] : "";
  SavedRow saved{number, where, Game::parse(cells["game"]), cells, std::nullopt};
  if (cells["last_heap"].empty()) return saved;
  saved.last_heap = parse_count(cells["last_heap"], "last_heap");
  if (saved.run().empty() || saved.run().starts_with('.') || saved.run().find('/') != std::string::npos) {
    throw InputError("the run " + quoted(saved.run()) + " is not a folder's name");
  }
  return saved;
}

}  // namespace

std::optional<Path> survey_table_in(const Path& folder) {
  std::error_code ignored;
  for (const char* name : {kSurveyTable, kPartialSurveyTable}) {
    if (!folder.empty() && !is_run_folder(folder) && std::filesystem::exists(folder / name, ignored))
      return folder / name;
  }
  return std::nullopt;
}

std::vector<SavedRow> read_survey(const Path& table) {
  TextInput input(table);
  TableReader reader(input, TableOf::kNumbers);
  Row header;
  reader.next(header);
  std::ranges::transform(header.cells, header.cells.begin(), lower_case);
  for (const std::string column : {"game", "last_heap", "run"}) {
    if (std::ranges::count(header.cells, column) == 1) continue;
    throw InputError(input.name() + " is not a survey's table: its first line needs one column named " + column);
  }
  std::vector<SavedRow> rows;
  for (Row row; reader.next(row);) {
    try {
      rows.push_back(saved_row(rows.size(), input.where(row.line), header, row));
    } catch (const InputError& error) {
      throw InputError(input.where(row.line) + ": " + error.what());
    }
  }
  return rows;
}

void require_survey_columns(const SavedRow& row) {
  const nlohmann::ordered_json columns = survey_columns({});
  for (const auto& column : columns.items()) {
    if (column.key() == "same_as") break;  // the oldest tables have none from here on
    if (!row.cells.contains(column.key())) throw InputError(row.where + ": the table has no column " + column.key());
  }
}

SurveyRow as_of(const SavedRow& stated, SurveyRow derived) {
  Figures& figures = derived.figures.value();
  const char* column = if_saltus(figures.proof) ? "saltus" : "period";
  if (stated.cells.contains(column) && stated.cells.at(column).empty() &&
      stated.cells.at("status") != name_of(Status::kPeriod)) {
    figures.proof.reset();
    figures.outcome_period.reset();
  }
  return derived;
}

std::vector<std::string> runs_of(const std::vector<SavedRow>& rows) {
  std::set<std::string> runs;
  for (const SavedRow& row : rows) {
    if (row.last_heap) runs.insert(row.run());
  }
  return {runs.begin(), runs.end()};
}

void derive_rows(const Path& folder, const std::vector<SavedRow>& rows, const Settings& settings,
                 const std::function<void(const SavedRow&, const SurveyRow&, RunReader&)>& take) {
  std::map<std::string, std::map<Heap, std::vector<const SavedRow*>>> by_run;
  for (const SavedRow& row : rows) {
    if (row.last_heap) by_run[row.run()][*row.last_heap].push_back(&row);
  }
  Heap done = 0;
  for (const auto& [name, by_last_heap] : by_run) {
    settings.go_on({"runs"}, done++, std::ssize(by_run));
    RunReader run(folder / name, settings);
    const Game bare = without_idle_moves(run.game());
    for (const auto& [last_heap, stated_rows] : by_last_heap) {
      FormFigures figures(run.summary(), run, last_heap);
      for (const SavedRow* stated : stated_rows) {
        SurveyRow derived = waiting_row(stated->game);
        if (bare_form(derived) != bare) {
          throw Error(stated->where + ": " + shown(run.folder()) + " holds " + run.game().name() +
                      ", which is not the game " + derived.game);
        }
        derived.run = name;
        derived.figures = figures.of(stated->game, derived.shift);
        if (stated->is_open()) derived.figures->recent = figures.recent(derived.shift);
        take(*stated, derived, run);
      }
    }
  }
}

}  // namespace grundy
