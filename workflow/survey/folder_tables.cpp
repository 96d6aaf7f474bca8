#include "workflow/survey/folder_tables.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/ranges.h>

#include "workflow/survey/agreeing_games.h"
#include "workflow/survey/form_job.h"
#include "workflow/survey/saved_survey.h"
#include "workflow/survey/survey_table.h"
#include "workflow/text/csv.h"

namespace grundy {
namespace {

bool has_ended(const std::string& status) {
  return status != name_of(Status::kWaiting) && status != name_of(Status::kSignal);
}

// Writing the table again would lose any column of the user's own.
std::vector<SavedRow> read_own_table(const Path& path) {
  try {
    std::vector<SavedRow> rows = read_survey(path);
    if (rows.empty()) throw InputError("it has no rows");
    require_survey_columns(rows.front());
    const nlohmann::ordered_json columns = survey_columns({});
    for (const auto& [column, cell] : rows.front().cells) {
      if (!columns.contains(column)) throw InputError("a survey writes no column " + quoted(column));
    }
    return rows;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} is not as a survey writes it, and would be replaced ({}); move it, or change {}",
                                 shown(path), error.what(), setting_text("out")));
  }
}

// A table of an earlier version lacks the last columns, which the runs then give.
void add_missing_columns(const Path& folder, std::vector<SavedRow>& rows) {
  if (rows.front().cells.size() == survey_columns({}).size()) return;
  const auto complete = [&](const SavedRow& stated, const SurveyRow& derived) {
    const nlohmann::ordered_json columns = survey_columns(derived);
    for (const auto& column : columns.items())
      rows[stated.number].cells.emplace(column.key(), cell_text(column.value()));
  };
  std::vector<SavedRow> with_runs;
  std::ranges::copy_if(rows, std::back_inserter(with_runs),
                       [&](const SavedRow& row) { return row.last_heap && is_run_folder(folder / row.run()); });
  derive_rows(folder, with_runs, {}, [&](const SavedRow& stated, SurveyRow derived, RunReader&) {
    complete(stated, as_of(stated, std::move(derived)));
  });
  for (const SavedRow& row : rows) complete(row, waiting_row(row.game));
}

SurveyRow row_to_compare(const SavedRow& stated) {
  SurveyRow row = waiting_row(stated.game);
  row.run = stated.run();
  const std::optional<std::uint32_t> signature = parse_signature(stated.cells.at("signature"));
  if (!stated.last_heap || !signature) return row;
  const auto number = [&](const char* column) { return std::strtoll(stated.cells.at(column).c_str(), nullptr, 10); };
  Figures& figures = row.figures.emplace();
  figures.last_heap = *stated.last_heap;
  figures.signature = *signature;
  figures.max_value = number("max_value");
  figures.max_heap = number("max_heap");
  return row;
}

// Each cell before the last, with its comma.
std::string joined_cells(const auto& cell_of) {
  static const nlohmann::ordered_json columns = survey_columns({});
  std::string line;
  for (const auto& column : columns.items()) {
    if (column.key() != kAgreesWith) line += csv_cell(cell_of(column.key())) + ',';
  }
  return line;
}

}  // namespace

FolderTables::FolderTables(Path folder)
    : folder_(std::move(folder)), whole_(read(kSurveyTable)), partial_(read(kPartialSurveyTable)) {}

GameNames FolderTables::open_games() const {
  GameNames games;
  for (const auto& [game, line] : updated(whole_, partial_)) {
    if (line.open) games.insert(game);
  }
  return games;
}

Path FolderTables::write_partial(const std::vector<SurveyRow>& rows) const {
  Lines lines = updated(partial_, lines_of(rows));
  lines.insert(whole_.begin(), whole_.end());
  return write(kPartialSurveyTable, lines);
}

Path FolderTables::write_whole(std::vector<SurveyRow>& rows, const Settings& settings) const {
  Lines lines = updated(updated(whole_, partial_), lines_of(rows));
  std::vector<SurveyRow*> all;
  for (auto& [game, line] : lines) all.push_back(&line.row);
  find_agreeing_games(folder_, std::move(all), settings);
  for (SurveyRow& row : rows) row.agrees_with = lines.at(row.game).row.agrees_with;
  Path table = write(kSurveyTable, lines);
  remove_file(folder_ / kPartialSurveyTable);
  return table;
}

FolderTables::Lines FolderTables::read(const char* name) const {
  if (!std::filesystem::exists(folder_ / name)) return {};
  std::vector<SavedRow> rows = read_own_table(folder_ / name);
  add_missing_columns(folder_, rows);
  Lines lines;
  for (const SavedRow& row : rows) {
    const auto cell = [&](const std::string& column) {
      return column == "game" ? row.game.name() : row.cells.at(column);
    };
    lines[row.game.name()] = {joined_cells(cell), has_ended(cell("status")), row.is_open(), row_to_compare(row)};
  }
  return lines;
}

Path FolderTables::write(const char* name, const Lines& lines) const {
  std::string text = joined_cells(std::identity()) + kAgreesWith + '\n';
  for (const auto& [game, line] : lines) text += line.text + csv_cell(line.row.agrees_with) + '\n';
  write_file_atomically(folder_ / name, text);
  return folder_ / name;
}

FolderTables::Lines FolderTables::lines_of(const std::vector<SurveyRow>& rows) {
  Lines lines;
  for (const SurveyRow& row : rows) {
    const nlohmann::ordered_json cells = survey_columns(row);
    lines[row.game] = {joined_cells([&](const std::string& column) { return cells[column]; }),
                       has_ended(name_of(row.status)), is_open(row.figures), row};
  }
  return lines;
}

// The row of a game that has ended gives way only to another such row.
FolderTables::Lines FolderTables::updated(Lines earlier, const Lines& later) {
  for (const auto& [game, line] : later) {
    Line& kept = earlier.try_emplace(game, line).first->second;
    if (line.ended || !kept.ended) kept = line;
  }
  return earlier;
}

}  // namespace grundy
