#include "workflow/survey/form_job.h"

#include <algorithm>
#include <map>
#include <set>

#include "kernels/rules/folder_name.h"
#include "kernels/rules/rules.h"
#include "kernels/rules/standard_form.h"
#include "workflow/store/run_reader.h"
#include "workflow/system/limits.h"

namespace grundy {
namespace {

// Nothing for a damaged run, which the runner may yet mend, or for another game's, which it will refuse.
std::optional<RunSummary> saved_run(const Game& game, const Path& folder) {
  try {
    const RunReader reader(folder);
    if (reader.game() == game) return reader.summary();
    return std::nullopt;
  } catch (const DamagedFile&) {
    return std::nullopt;
  }
}

Game first_form(const FormJob& job) {
  return Game::parse(std::ranges::min_element(job, {}, &SurveyRow::standard_form)->standard_form);
}

// Any of the job's forms will do. An earlier survey may have run others than the first, and the best run goes on.
Game form_to_run(const FormJob& job, const Path& survey) {
  Game best = first_form(job);
  std::set<std::string> forms;
  for (const SurveyRow& row : job) {
    forms.insert(row.standard_form);
    if (!row.same_as.empty()) forms.insert(standard_form(Game::parse(row.same_as)).game.name());
  }
  if (forms.size() == 1) return best;

  std::pair<bool, Heap> most_known{false, -1};
  for (const std::string& name : forms) {
    const Game form = Game::parse(name);
    const Path folder = survey / folder_name(form);
    const std::optional<RunSummary> run = is_run_folder(folder) ? saved_run(form, folder) : std::nullopt;
    if (!run) continue;
    if (const std::pair known{run->proof.has_value(), run->last_heap()}; known > most_known) {
      most_known = known;
      best = form;
    }
  }
  return best;
}

// A change of threads costs a checkpoint and a resume, so it must add a half.
bool worth_growing(int threads, int offered) { return 2 * offered >= 3 * threads; }

RunSummary run_form(const Game& form, const Path& folder, const SurveyOptions& survey, const Directions& directions) {
  const bool resuming = is_run_folder(folder);
  std::optional<RunSummary> run = resuming && survey.seconds_per_game ? saved_run(form, folder) : std::nullopt;

  RunRequest options;
  options.to = survey.to;
  options.keep = survey.keep || resuming ? survey.keep : Keep::kWaypoints;
  options.verify = survey.verify;
  options.checkpoint_seconds = survey.checkpoint_seconds;
  options.logged_from_seconds = 10;  // spares a file for each of many short games
  options.settings.memory_bytes = survey.memory_bytes;
  options.notice = [&](const std::string& text) { survey.notice(form.name() + ": " + text); };
  int offered = 1;
  options.settings.fit_threads = true;
  options.settings.interrupted = [&] { return directions.stop || worth_growing(offered, directions.threads); };
  do {
    if (survey.seconds_per_game) {
      options.max_seconds = *survey.seconds_per_game - (run ? run->provenance.seconds : 0);
      if (run && *options.max_seconds <= 0) {
        run->stopped = Stopped::kTime;
        break;
      }
    }
    offered = directions.threads;
    options.settings.threads =
        offered > 1 && directions.claim_cpus ? std::min(offered, directions.claim_cpus()) : offered;
    const Headway earlier = run ? run->headway : Headway::kNotNeeded;
    run = extend_run(form, folder, options);
    run->headway = std::max(run->headway, earlier);
  } while (run->stopped == Stopped::kSignal && !directions.stop);
  return *run;
}

Status status_of(const RunSummary& run, const Figures& figures, Heap to) {
  if (if_plain(figures.proof) || (figures.proof && figures.last_heap < to)) return Status::kPeriod;
  if (run.stopped == Stopped::kSignal) return Status::kSignal;
  return figures.last_heap == to ? Status::kReached : Status::kTime;
}

void fill_rows(FormJob& job, const SurveyOptions& options, const Directions& directions) {
  const Game form = form_to_run(job, options.folder);
  for (SurveyRow& row : job) row.run = folder_name(form);
  const Path folder = options.folder / job.front().run;
  const RunSummary run = run_form(form, folder, options, directions);

  // A game that used up its own time will not be tried again, so that counts as progress even with no new heap.
  const bool used_up = run.headway == Headway::kStalled && run.stopped == Stopped::kTime;
  for (SurveyRow& row : job) row.headway = used_up ? Headway::kMade : run.headway;

  Settings settings;
  settings.memory_bytes = options.memory_bytes;
  settings.interrupted = [&] { return directions.stop.load(); };
  std::optional<RunReader> reader;  // many rows need no read
  SourceOf values([&](Heap first, std::span<Value> wanted) {
    if (wanted.size() >= kChunkHeaps && directions.stop) throw Interrupted();
    if (!reader) reader.emplace(folder, settings);
    reader->read(first, wanted);
  });
  FormFigures figures(run, values, options.to);
  for (SurveyRow& row : job) {
    row.figures = figures.of(Game::parse(row.game), row.shift);
    if (!run.proof) row.figures->recent = figures.recent(row.shift);
    row.status = status_of(run, *row.figures, options.to);
    row.seconds = run.provenance.seconds;
  }
}

}  // namespace

SurveyRow waiting_row(const Game& game) {
  const StandardForm form = standard_form(game);
  SurveyRow row;
  row.game = game.name();
  if (const Game bare = without_idle_moves(game); bare != game) row.same_as = bare.name();
  row.standard_form = form.game.name();
  row.shift = form.shift;
  return row;
}

Game bare_form(const SurveyRow& row) { return without_idle_moves(Game::parse(row.standard_form)); }

std::vector<FormJob> plan_jobs(const GameNames& games) {
  std::map<std::string, FormJob> by_bare_form;
  for (const std::string& name : games) {
    SurveyRow row = waiting_row(Game::parse(name));
    FormJob& job = by_bare_form[bare_form(row).name()];
    job.push_back(std::move(row));
  }
  std::vector<FormJob> jobs;
  jobs.reserve(by_bare_form.size());
  for (auto& [form, job] : by_bare_form) {
    const std::string run = folder_name(first_form(job));
    for (SurveyRow& row : job) row.run = run;
    jobs.push_back(std::move(job));
  }
  return jobs;
}

void run_job(FormJob& job, const SurveyOptions& options, const Directions& directions) {
  const auto give_up = [&](Status status, const std::string& error) {
    for (SurveyRow& row : job) {
      row.status = status;
      row.figures.reset();
      row.error = error;
    }
  };
  try {
    fill_rows(job, options, directions);
  } catch (const Interrupted&) {
    give_up(Status::kSignal, "");
  } catch (const std::exception& error) {
    give_up(Status::kFailed, failure_text(error));
  }
}

}  // namespace grundy
