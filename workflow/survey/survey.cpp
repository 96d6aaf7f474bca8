#include "workflow/survey/survey.h"

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "kernels/support/messages.h"
#include "workflow/store/data_set_layout.h"
#include "workflow/store/run_reader.h"
#include "workflow/survey/folder_tables.h"
#include "workflow/survey/saved_survey.h"
#include "workflow/survey/survey_table.h"
#include "workflow/system/folder_lock.h"

namespace grundy {
namespace {

constexpr LockNames kSurveyLock{"survey.lock", "survey.running.json"};

GameNames leaders_games(Team& team, const GameNames& games) {
  std::string text;
  for (const std::string& name : games) text += name + '\n';
  GameNames shared;
  std::istringstream lines(team.broadcast(text));
  for (std::string name; std::getline(lines, name);) shared.insert(shared.end(), name);
  return shared;
}

void require_survey(const Path& folder) {
  if (survey_table_in(folder)) return;
  throw InputError("no games to survey, and " + shown(folder) +
                   " holds no survey to go on with; give patterns such as '0.?\?\?', or " + setting_text("list"));
}

void prepare_folder(const Path& folder) {
  if (folder.empty()) throw InputError(setting_text("out") + " is empty; name a folder for the survey");
  if (std::filesystem::exists(folder) && !std::filesystem::is_directory(folder)) {
    throw InputError(shown(folder) + " is a file; " + setting_text("out") + " names the survey's folder");
  }
  refuse_data_set(folder);
  if (is_run_folder(folder)) throw InputError(shown(folder) + " holds one game's run; give the survey its own folder");
  make_folder(folder);
}

// Where a name has only a node-local meaning, a resumed survey would not find its runs.
void require_shared_folder(const Path& folder) {
  if (std::filesystem::exists(folder / kSurveyLock.lock)) return;
  throw InputError(shown(folder) + " is not the same folder on every node; put " + setting_text("out") +
                   " on a shared file system");
}

// A job that has not ended gives its rows as waiting.
std::vector<SurveyRow> rows_of(const std::vector<FormJob>& jobs, const std::map<std::string, FormJob>& ended) {
  std::vector<SurveyRow> rows;
  for (const FormJob& job : jobs) {
    const auto found = ended.find(job.front().game);
    std::ranges::copy(found == ended.end() ? job : found->second, std::back_inserter(rows));
  }
  std::ranges::sort(rows, {}, &SurveyRow::game);
  return rows;
}

}  // namespace

SurveyResult run_survey(Team& team, GameNames games, const SurveyOptions& options, Cores cores,
                        const std::function<void(SurveyCount)>& progress) {
  std::optional<FolderLock> lock;
  std::optional<FolderTables> tables;
  team.together([&] {
    if (!team.leads()) return;
    if (games.empty()) require_survey(options.folder);
    prepare_folder(options.folder);
    lock.emplace(options.folder, kSurveyLock, options.notice);
    tables.emplace(options.folder);
    if (games.empty()) games = tables->open_games();
    if (games.empty()) options.notice("every game in " + shown(options.folder) + " is solved");
  });
  const std::vector<FormJob> jobs = plan_jobs(leaders_games(team, games));
  team.together([&] {
    // So a game keeps its row even if this command is killed.
    const auto is_new = [&](const std::string& game) { return !tables->has(game); };
    if (team.leads() && std::ranges::any_of(games, is_new)) tables->write_partial(rows_of(jobs, {}));
  });
  team.together([&] { require_shared_folder(options.folder); });

  std::map<std::string, FormJob> ended;
  SurveyCount count{.runs = jobs.size()};
  const auto show_life = [&] {
    if (lock) lock->show_life();
  };
  run_jobs(team, jobs, options, cores, show_life, [&](FormJob job) {
    const SurveyRow& row = job.front();
    if (row.status == Status::kFailed) options.notice(row.game + " failed: " + row.error);
    if (row.status == Status::kPeriod) ++count.solved;
    if (row.status != Status::kSignal) ++count.ended;
    if (progress) progress(count);
    FormJob& kept = ended[row.game];
    kept = std::move(job);
  });

  SurveyResult result;
  team.together([&] {
    if (!team.leads()) return;
    result.rows = rows_of(jobs, ended);
    result.complete = count_rows(result.rows, Status::kWaiting) + count_rows(result.rows, Status::kSignal) == 0;
    lock->confirm();
    Settings reading;
    reading.memory_bytes = options.memory_bytes;
    reading.interrupted = [&] {
      show_life();
      return options.stop();
    };
    try {
      if (result.complete) result.table = tables->write_whole(result.rows, reading);
    } catch (const Interrupted&) {
      result.complete = false;
    }
    if (!result.complete) result.table = tables->write_partial(result.rows);
  });
  return result;
}

}  // namespace grundy
