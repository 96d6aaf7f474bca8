#include "workflow/survey/survey_check.h"

#include <algorithm>

#include <fmt/format.h>

#include "workflow/store/json_fields.h"
#include "workflow/survey/agreeing_games.h"
#include "workflow/survey/saved_survey.h"
#include "workflow/survey/survey_table.h"
#include "workflow/verify/verify.h"

namespace grundy {
namespace {

void match_row(const SavedRow& stated, const SurveyRow& derived) {
  const auto cell = [&](const std::string& column) { return stated.cells.at(column); };
  const Json columns = survey_columns(derived);
  for (const auto& column : columns.items()) {
    const std::string& name = column.key();
    // What is apparent changes as the run goes on.
    if (!stated.cells.contains(name) || name == "game" || name == "seconds" || name == "error" || name == "status" ||
        name.starts_with("apparent_") || name == kAgreesWith)
      continue;
    const std::string text = cell_text(column.value());
    if (cell(name) == text) continue;
    throw Refuted(fmt::format("{}: {} has the {} {}, but its run gives {}", stated.where, derived.game, name,
                              quoted(cell(name)), quoted(text)));
  }
  if (cell("status") == name_of(Status::kPeriod) && !derived.figures->proof) {
    throw Refuted(stated.where + ": " + derived.game + " has the status period, but its run has proved none");
  }
}

// Which game a row names depends on all other rows, so only the pair is compared. An empty cell claims nothing.
void match_agreeing_games(const VerifyRequest& request, const std::vector<SavedRow>& rows,
                          const std::map<std::string, SurveyRow>& derived) {
  for (const SavedRow& stated : rows) {
    if (!stated.states(kAgreesWith)) continue;
    const std::string& named = stated.cells.at(kAgreesWith);
    if (derived.contains(stated.game.name()) && derived.contains(named)) {
      SurveyRow own = derived.at(stated.game.name());
      SurveyRow other = derived.at(named);
      find_agreeing_games(request.folder, {&own, &other}, request.settings);
      if (own.agrees_with == named) continue;
    }
    throw Refuted(
        fmt::format("{}: {} has {} under {}, but the table has no other game of that name with the same values",
                    stated.where, stated.game.name(), quoted(named), kAgreesWith));
  }
}

// A table that cannot be read is a finding, and not a mistake in the command.
std::vector<SavedRow> rows_to_check(const Path& folder) {
  try {
    std::vector<SavedRow> rows = read_survey(survey_table_in(folder).value());
    if (rows.empty()) throw Error(shown(folder) + " has a table with no rows");
    require_survey_columns(rows.front());
    for (const std::string& run : runs_of(rows)) {
      if (!is_run_folder(folder / run))
        throw Error("the table names the run " + shown(folder / run) + ", which is missing");
    }
    for (const SavedRow& row : rows) {
      const auto states = [&](const char* column) { return row.states(column); };
      if (row.last_heap ||
          std::ranges::none_of(std::array{"period", "preperiod", "max_value", "signature", "rare_count", "saltus"},
                               states))
        continue;
      throw Error(row.where + ": " + row.game.name() + " has figures, but no last_heap");
    }
    return rows;
  } catch (const InputError& error) {
    throw Error(error.what());
  }
}

std::string runs_text(const VerifyRequest& request, std::size_t count) {
  const std::string values = request.full          ? "; each of their heaps follows from the heaps below it"
                             : request.samples > 0 ? "; in each, up to " + with_commas(request.samples) +
                                                         " heaps, chosen at random, follow from the heaps below them"
                                                   : "";
  return "the files, summaries and certificates of " + with_commas(count) + (count == 1 ? " run" : " runs") + " pass" +
         values;
}

}  // namespace

void check_survey(const VerifyRequest& request, Team& team, Verdict& verdict) {
  std::vector<SavedRow> rows;
  std::vector<std::string> runs;
  team.together([&] {
    if (request.from > 0)
      throw InputError("the runs of a survey are checked from heap 0; leave out " + setting_text("from"));
    if (team.leads() && attempt(verdict, [&] { rows = rows_to_check(request.folder); })) runs = runs_of(rows);
  });
  std::int64_t claimed = 0;
  const auto is_sound = [&] { return !verdict.failure && !verdict.stopped; };
  for (std::size_t done = 0;; ++done) {
    const std::string run = team.broadcast(is_sound() && done < runs.size() ? runs[done] : "");
    if (run.empty()) break;
    VerifyRequest one = request;
    one.folder /= run;
    team.together([&] {
      if (!team.leads()) return;
      request.settings.report({"survey"}, static_cast<Heap>(done), std::ssize(runs));
      if (one.to) attempt(verdict, [&] { one.to = std::min(*one.to, RunReader(one.folder).last_heap()); });
    });
    const Verdict of_run = verify_run(one, team);
    if (of_run.failure) verdict.failure = shown(one.folder) + ": " + *of_run.failure;
    verdict.wrong_heap = of_run.wrong_heap;
    verdict.stopped = of_run.stopped;
    verdict.resumable &= of_run.resumable;
    verdict.heaps_checked += of_run.heaps_checked;
    verdict.advanced |= of_run.advanced;
    if (!of_run.claims.empty() && claimed++ == 0) verdict.claims = of_run.claims;
    verdict.checked_earlier |= of_run.checked_earlier;
  }
  if (claimed > 1) verdict.claims.push_back("the ledgers of " + with_commas(claimed) + " runs in all make such claims");
  team.together([&] {
    if (!team.leads() || !is_sound()) return;
    verdict.checked.push_back(runs_text(request, runs.size()) +
                              (request.to ? ", as far as heap " + with_commas(*request.to) : ""));
    if (verdict.checked_earlier) verdict.checked.back() += " (some were checked earlier, as their ledgers say)";
    std::int64_t matched = 0;
    std::map<std::string, SurveyRow> by_game;
    attempt(verdict, [&] {
      derive_rows(request.folder, rows, request.settings,
                  [&](const SavedRow& stated, const SurveyRow& derived, RunReader&) {
                    match_row(stated, as_of(stated, derived));
                    by_game[derived.game] = derived;
                    ++matched;
                  });
      match_agreeing_games(request, rows, by_game);
      verdict.checked.push_back(with_commas(matched) + " of " + with_commas(std::ssize(rows)) +
                                " rows have figures, and their runs give the same");
    });
  });
}

}  // namespace grundy
