#include <iostream>

#include "driver/commands/command.h"
#include "driver/commands/flags.h"
#include "driver/terminal/progress.h"
#include "driver/terminal/signals.h"
#include "driver/terminal/standard_streams.h"
#include "driver/terminal/summary_output.h"
#include "kernels/runs/store/run_folder.h"
#include "kernels/runs/store/runner.h"
#include "kernels/support/simd_target.h"

namespace grundy {
namespace {

class RunCommand : public Command {
 public:
  Help help() const override {
    return {"run", "Compute a game into a folder, with checkpoints; the same command resumes or extends it",
            "  grundy run grundy --to 2^26                    into runs/grundy\n"
            "  grundy run 0.16 --to 1e9                       ends early, with a proved period\n"
            "  grundy run 0.6 --to 2^40 --keep waypoints --max-time 12h --out officers"};
  }

  void declare(Arguments& arguments) override {
    arguments.required("GAME", "", game_, "A code such as 0.77, or a name such as grundy");
    arguments.required("--to", "N", to_, "The last heap, such as 1e9 or 2^35-1");
    arguments.optional("--out", "DIR", out_, "The run's folder (default: named after the game, under runs/)");
    arguments.optional("--threads", "T", threads_, "Default: the CPUs that this process may use");
    arguments.optional("--keep", "all|waypoints", keep_,
                       "Store every value, or enough to recompute any (default: as before; all for a new run)");
    arguments.optional("--checkpoint-every", "TIME", checkpoint_every_, "Default: 5m");
    arguments.optional("--max-time", "TIME", max_time_, "Save and exit with code 75 after this long, such as 12h");
    arguments.optional("--memory", "SIZE", memory_, "A cap on the values held in memory, such as 4G");
    arguments.flag("--no-period", no_period_, "Do not look for a period, nor stop at one");
    arguments.optional("--simd", "TARGET", simd_, "The vector instructions to use, such as avx2 or scalar");
    arguments.flag("--json", json_, "Print the summary as JSON");
  }

  ExitCode run() override {
    const Game game = Game::parse(game_);
    RunRequest options = parse_options();
    if (simd_) choose_simd_target(*simd_);
    const Path folder = out_ ? Path(*out_) : default_folder(game);

    Progress progress(game.name(), options.to + 1);
    options.progress = [&](Heap proved) { progress.update(proved); };
    StageProgress stages;
    stages.watch(options.settings);
    options.notice = [&](const std::string& message) {
      progress.clear();
      stages.clear();
      tell(message);
    };
    catch_stop_signals();
    options.settings.interrupted = stop_requested;
    require_threads(team_size(options.settings) - 1);
    const RunSummary summary = extend_run(game, folder, options);
    progress.clear();
    stages.clear();

    std::cout << (json_ ? summary_json(summary) : summary_text(summary) + "folder      " + shown(folder) + "\n");
    if (summary.stopped == Stopped::kReached || summary.stopped == Stopped::kPeriod) return kDone;
    if (summary.headway == Headway::kStalled) {
      return report_no_progress(
          "it was stopped while still preparing to go on from heap " + with_commas(summary.last_heap()),
          summary.stopped == Stopped::kTime);
    }
    options.notice("stopped early and saved to heap " + with_commas(summary.last_heap()));
    return kStoppedEarly;
  }

 private:
  RunRequest parse_options() const {
    RunRequest options;
    options.to = parse_count(to_, "--to");
    if (keep_) options.keep = parse_keep(*keep_);
    options.find_period = !no_period_;
    if (checkpoint_every_) options.checkpoint_seconds = parse_duration(*checkpoint_every_, "--checkpoint-every");
    if (max_time_) options.max_seconds = parse_duration(*max_time_, "--max-time");
    options.settings.threads = thread_count(threads_);
    options.settings.memory_bytes =
        memory_ ? parse_size(*memory_, "--memory") : default_memory_cap({team_size(options.settings)});
    return options;
  }

  std::string game_, to_;
  std::optional<std::string> out_, threads_, keep_, checkpoint_every_, max_time_, memory_, simd_;
  bool no_period_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace grundy
