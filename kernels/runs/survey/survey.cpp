#include "kernels/runs/survey/survey.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <sstream>
#include <utility>

#include "kernels/runs/store/run_reader.h"
#include "kernels/runs/survey/survey_table.h"
#include "kernels/runs/system/folder_lock.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

constexpr const char* kTable = "survey.csv";
constexpr const char* kPartialTable = "survey.partial.csv";
constexpr const char* kLock = "survey.lock";

// One line that is redrawn on a terminal; in a log, a new line now and then.
class SurveyProgress {
 public:
  explicit SurveyProgress(std::size_t forms) : forms_(forms) {}

  void count(const SurveyRow& row) {
    if (row.status == Status::kSignal) return;
    ++ended_;
    if (row.status == Status::kPeriod) ++solved_;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_shown_ < std::chrono::milliseconds(terminal_ ? 100 : 30'000)) return;
    last_shown_ = now;
    drawn_ = terminal_;
    std::cerr << with_commas(ended_) + " of " + with_commas(forms_) + " standard forms done, " + with_commas(solved_) +
                     " solved" + (terminal_ ? '\r' : '\n');
  }

  void clear() {
    if (std::exchange(drawn_, false)) std::cerr << "\033[K";
  }

 private:
  std::size_t forms_;
  std::size_t ended_ = 0;
  std::size_t solved_ = 0;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

GameNames leaders_games(Team& team, const GameNames& games) {
  std::string text;
  for (const std::string& name : games) text += name + '\n';
  GameNames shared;
  std::istringstream lines(team.broadcast(text));
  for (std::string name; std::getline(lines, name);) shared.insert(shared.end(), name);
  return shared;
}

void prepare_folder(const Path& folder) {
  if (folder.empty()) throw InputError("--out is empty; name a folder for the survey");
  if (std::filesystem::exists(folder) && !std::filesystem::is_directory(folder)) {
    throw InputError(shown(folder) + " is a file; --out names the survey's folder");
  }
  if (is_run_folder(folder)) throw InputError(shown(folder) + " holds one game's run; give the survey its own folder");
  make_folder(folder);
}

// Where a name has only a node-local meaning, a resumed survey would not find its runs.
void require_shared_folder(const Path& folder) {
  if (std::filesystem::exists(folder / kLock)) return;
  throw InputError(shown(folder) + " is not the same folder on every node; put --out on a shared file system");
}

void write_table(SurveyResult& result, const Path& folder) {
  std::ranges::sort(result.rows, {}, &SurveyRow::game);
  result.complete = count_rows(result.rows, Status::kWaiting) + count_rows(result.rows, Status::kSignal) == 0;
  result.table = folder / (result.complete ? kTable : kPartialTable);
  write_file_atomically(result.table, survey_csv(result.rows));
  if (result.complete) remove_file(folder / kPartialTable);
}

}  // namespace

SurveyResult run_survey(Team& team, const GameNames& games, const SurveyOptions& options, Cores cores) {
  std::optional<FolderLock> lock;
  team.together([&] {
    if (!team.leads()) return;
    prepare_folder(options.folder);
    lock.emplace(options.folder, kLock, options.notice);
  });
  team.together([&] { require_shared_folder(options.folder); });

  const std::vector<FormJob> jobs = plan_jobs(leaders_games(team, games));
  std::map<std::string, FormJob> ended;
  SurveyProgress progress(jobs.size());
  run_jobs(team, jobs, options, cores, [&](FormJob job) {
    const SurveyRow& row = job.front();
    if (row.status == Status::kFailed) {
      progress.clear();
      options.notice(row.game + " failed: " + row.error);
    }
    progress.count(row);
    FormJob& kept = ended[row.standard_form];
    kept = std::move(job);
  });
  progress.clear();

  SurveyResult result;
  team.together([&] {
    if (!team.leads()) return;
    for (const FormJob& job : jobs) {
      const FormJob& rows = ended.try_emplace(job.front().standard_form, job).first->second;
      result.rows.insert(result.rows.end(), rows.begin(), rows.end());
    }
    lock.value().confirm();
    write_table(result, options.folder);
  });
  return result;
}

}  // namespace grundy
