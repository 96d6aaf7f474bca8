#include <chrono>
#include <iostream>
#include <utility>

#include "driver/commands/command.h"
#include "driver/terminal/forecast_output.h"
#include "driver/terminal/progress.h"
#include "driver/terminal/signals.h"
#include "driver/terminal/summary_output.h"
#include "kernels/play/boards.h"
#include "kernels/rules/rules.h"
#include "kernels/support/simd_target.h"
#include "workflow/cluster/shared_sequence.h"
#include "workflow/run/runner.h"
#include "workflow/store/data_set_layout.h"
#include "workflow/store/run_folder.h"
#include "workflow/store/run_reader.h"
#include "workflow/text/set_file.h"

namespace grundy {
namespace {

using Clock = std::chrono::steady_clock;

RunRequest request_of(const Given& given, const Team& team) {
  RunRequest request;
  request.to = given.count("--to").value_or(0);
  request.keep = given.keep();
  request.verify = given.verify();
  request.find_period = !given.has("--no-period");
  request.checkpoint_seconds = given.seconds("--checkpoint-every").value_or(request.checkpoint_seconds);
  request.max_seconds = given.seconds("--max-time");
  request.settings = given.settings(team);
  request.settings.memory_bytes = given.memory().value_or(request.settings.memory_bytes);
  return request;
}

// A name that is also a game's means the game, so a folder such as 0.77 is written ./0.77.
bool names_its_folder(const Given& given) {
  const std::string& name = given["GAME"];
  return name.find(":@") == std::string::npos && !game_named(name) && names_a_folder(name);
}

Game game_in_folder(const Given& given) {
  std::error_code ignored;
  if (given.has("--out") && !std::filesystem::equivalent(given["GAME"], given["--out"], ignored)) {
    throw InputError(shown(given["GAME"]) +
                     " is a folder, and its run goes on there; leave out --out, or name the game");
  }
  return game_of_run(run_folder_of(given["GAME"]));
}

// Tells, once, that the other ranks get no work: after some seconds of that, or at the end if it was most of the run.
class IdleRanks {
 public:
  explicit IdleRanks(const SharedSequence* shared) : shared_(shared) {}

  void note_batch(const Notice& notice) {
    if (shared_ == nullptr) return;
    const Clock::duration took = Clock::now() - std::exchange(last_batch_, Clock::now());
    const bool helped = std::exchange(orders_, shared_->orders()) != shared_->orders();
    lately_alone_ = helped ? Clock::duration{} : lately_alone_ + took;
    mostly_alone_ += helped ? -took : took;
    if (lately_alone_ > std::chrono::seconds(5)) tell_once(notice);
  }

  void finish(const Notice& notice) {
    if (mostly_alone_ > Clock::duration{}) tell_once(notice);
  }

 private:
  void tell_once(const Notice& notice) {
    if (std::exchange(shared_, nullptr) == nullptr) return;
    notice("more ranks cannot speed up this game at these heaps; rank 0 computes them alone, and the others sleep");
  }

  const SharedSequence* shared_;
  std::int64_t orders_ = 0;
  Clock::time_point last_batch_ = Clock::now();
  Clock::duration lately_alone_{};
  Clock::duration mostly_alone_{};
};

ExitCode run_and_report(const Given& given, const Game& game, RunRequest request, const SharedSequence* shared) {
  const Path folder = names_its_folder(given) ? Path(given["GAME"])
                      : given.has("--out")    ? Path(given["--out"])
                                              : default_folder(game);
  IdleRanks idle_ranks(shared);
  Progress progress(game.name(), request.to + 1);
  request.progress = [&](Heap proved) {
    idle_ranks.note_batch(request.notice);
    progress.update(proved);
  };
  EarlyWarnings warnings(request.to, request.settings.memory_bytes);
  request.forecast = [&](const Forecast& forecast) {
    progress.expect(pace_of(forecast));
    warnings.consider(forecast, request.notice);
  };
  StageProgress stages;
  stages.watch(request.settings);
  request.notice = [&](const std::string& message) {
    progress.clear();
    stages.clear();
    tell(message);
  };
  const RunSummary summary = extend_run(game, folder, request);
  idle_ranks.finish(request.notice);
  progress.clear();
  stages.clear();

  std::cout << (given.has("--json") ? summary_json(summary)
                                    : summary_text(summary) + labelled("folder", shown(folder)));
  if (summary.stopped == Stopped::kReached || summary.stopped == Stopped::kPeriod) return kDone;
  if (summary.headway == Headway::kStalled) {
    return report_no_progress(
        "it was stopped while still preparing to go on from heap " + with_commas(summary.last_heap()),
        summary.stopped == Stopped::kTime);
  }
  request.notice("stopped early and saved to heap " + with_commas(summary.last_heap()));
  return kStoppedEarly;
}

ExitCode lead_ranks(const Given& given, const Game& game, RunRequest request, SharedSequence& shared) {
  request.settings = shared.leading_settings();
  try {
    const ExitCode code = run_and_report(given, game, request, &shared);
    shared.dismiss();
    return code;
  } catch (const std::exception& error) {
    if (!shared.dismiss()) throw;
    return report_failure(error);
  }
}

ExitCode run_command(const Given& given) {
  return run_as_team_or_alone(given, given.has("--share"), [&](Team& team) {
    exit_on_stop_signals();
    std::optional<Game> game;
    RunRequest request;
    // Only rank 0 needs to see the folder.
    std::string name;
    team.together([&] {
      if (team.leads() && names_its_folder(given)) name = game_in_folder(given).name();
    });
    name = team.broadcast(name);
    team.together([&] {
      game = name.empty() ? read_game(given["GAME"], team.leads() ? tell : ignore_notice) : Game::parse(name);
      if (team.leads() && names_treblecross(given["GAME"])) tell(kBoardsAreNotHeaps);
      catch_stop_signals();
      request = request_of(given, team);
      if (given.has("--simd")) choose_simd_target(given["--simd"]);
    });
    if (team.size() == 1) return run_and_report(given, game.value(), request, nullptr);
    SharedSequence shared(team, request.settings);
    if (team.leads()) return lead_ranks(given, game.value(), request, shared);
    shared.follow(game.value());
    return kDone;
  });
}

}  // namespace

const Command kRunCommand{
    "run",
    "Compute a game into a folder, with checkpoints; the same command resumes or extends it",
    "  grundy run grundy --to 2^26                    into runs/grundy\n"
    "  grundy run runs/grundy --to 2^27               extends that run\n"
    "  grundy run 0.16 --to 1e9                       ends early, with a proved period\n"
    "  grundy run 0.6 --to 2^40 --keep waypoints --max-time 12h --out officers\n"
    "  mpirun -n 4 --bind-to none grundy run 0.06 --to 2^24    the ranks share the sequence",
    {{Flag::kRequired, "GAME", "", "A code such as 0.77, a name such as grundy, or a run's folder"},
     {Flag::kRequired, "--to", "N", "The last heap, such as 1e9 or 2^35-1"},
     {Flag::kOptional, "--out", "DIR", "The run's folder (default: named after the game, under runs/)"},
     {Flag::kOptional, "--threads", "T", "For each rank (default: as many of its CPUs as the game can use)"},
     {Flag::kOptional, "--keep", "all|waypoints",
      "Store every value, or enough to recompute any (default: as before; all for a new run)"},
     {Flag::kOptional, "--checkpoint-every", "TIME", "Default: 5m"},
     {Flag::kOptional, "--max-time", "TIME", "Save and exit with code 75 after this long, such as 12h"},
     {Flag::kOptional, "--memory", "SIZE", "A cap on the values held in memory, such as 4G"},
     {Flag::kSwitch, "--verify", "", "Check every heap independently before it is saved, also in later resumes"},
     {Flag::kSwitch, "--no-verify", "", "Go on without that check, even if --verify is given"},
     {Flag::kSwitch, "--no-period", "", "Do not look for a period, nor stop at one"},
     {Flag::kOptional, "--simd", "TARGET", "The vector instructions to use, such as avx2 or scalar"},
     {Flag::kSwitch, "--share", "", "Share the run with the other ranks, even through a wrapper or from other folders"},
     {Flag::kSwitch, "--json", "", "Print the summary as JSON"}},
    run_command,
};

}  // namespace grundy
