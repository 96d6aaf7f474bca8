#include <iostream>

#include "driver/commands/command.h"
#include "driver/terminal/progress.h"
#include "driver/terminal/signals.h"
#include "driver/terminal/summary_output.h"
#include "kernels/runs/store/run_folder.h"
#include "kernels/runs/store/runner.h"
#include "kernels/support/simd_target.h"

namespace grundy {
namespace {

RunRequest request_of(const Given& given) {
  RunRequest request;
  request.to = given.count("--to").value_or(0);
  request.keep = given.keep();
  request.find_period = !given.has("--no-period");
  request.checkpoint_seconds = given.seconds("--checkpoint-every").value_or(request.checkpoint_seconds);
  request.max_seconds = given.seconds("--max-time");
  request.settings.threads = given.threads();
  request.settings.memory_bytes = given.memory().value_or(default_memory_cap({crew_size(request.settings)}));
  return request;
}

ExitCode run_command(const Given& given) {
  const Game game = Game::parse(given["GAME"]);
  RunRequest request = request_of(given);
  if (given.has("--simd")) choose_simd_target(given["--simd"]);
  const Path folder = given.has("--out") ? Path(given["--out"]) : default_folder(game);

  Progress progress(game.name(), request.to + 1);
  request.progress = [&](Heap proved) { progress.update(proved); };
  StageProgress stages;
  stages.watch(request.settings);
  request.notice = [&](const std::string& message) {
    progress.clear();
    stages.clear();
    tell(message);
  };
  catch_stop_signals();
  request.settings.interrupted = stop_requested;
  require_threads(crew_size(request.settings) - 1);
  const RunSummary summary = extend_run(game, folder, request);
  progress.clear();
  stages.clear();

  std::cout << (given.has("--json") ? summary_json(summary)
                                    : summary_text(summary) + "folder      " + shown(folder) + "\n");
  if (summary.stopped == Stopped::kReached || summary.stopped == Stopped::kPeriod) return kDone;
  if (summary.headway == Headway::kStalled) {
    return report_no_progress(
        "it was stopped while still preparing to go on from heap " + with_commas(summary.last_heap()),
        summary.stopped == Stopped::kTime);
  }
  request.notice("stopped early and saved to heap " + with_commas(summary.last_heap()));
  return kStoppedEarly;
}

}  // namespace

const Command kRunCommand{
    "run",
    "Compute a game into a folder, with checkpoints; the same command resumes or extends it",
    "  grundy run grundy --to 2^26                    into runs/grundy\n"
    "  grundy run 0.16 --to 1e9                       ends early, with a proved period\n"
    "  grundy run 0.6 --to 2^40 --keep waypoints --max-time 12h --out officers",
    {{Flag::kRequired, "GAME", "", "A code such as 0.77, or a name such as grundy"},
     {Flag::kRequired, "--to", "N", "The last heap, such as 1e9 or 2^35-1"},
     {Flag::kOptional, "--out", "DIR", "The run's folder (default: named after the game, under runs/)"},
     {Flag::kOptional, "--threads", "T", "Default: the CPUs that this process may use"},
     {Flag::kOptional, "--keep", "all|waypoints",
      "Store every value, or enough to recompute any (default: as before; all for a new run)"},
     {Flag::kOptional, "--checkpoint-every", "TIME", "Default: 5m"},
     {Flag::kOptional, "--max-time", "TIME", "Save and exit with code 75 after this long, such as 12h"},
     {Flag::kOptional, "--memory", "SIZE", "A cap on the values held in memory, such as 4G"},
     {Flag::kSwitch, "--no-period", "", "Do not look for a period, nor stop at one"},
     {Flag::kOptional, "--simd", "TARGET", "The vector instructions to use, such as avx2 or scalar"},
     {Flag::kSwitch, "--json", "", "Print the summary as JSON"}},
    run_command,
};

}  // namespace grundy
