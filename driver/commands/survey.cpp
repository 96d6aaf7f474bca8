#include "kernels/runs/survey/survey.h"

#include <algorithm>
#include <iostream>

#include "driver/commands/command.h"
#include "driver/commands/flags.h"
#include "driver/terminal/signals.h"
#include "driver/terminal/standard_streams.h"
#include "driver/terminal/survey_output.h"
#include "kernels/runs/survey/game_list.h"
#include "kernels/runs/survey/survey_table.h"

namespace grundy {
namespace {

class SurveyCommand : public Command {
 public:
  Help help() const override {
    return {"survey", "Run many games, on all cores and ranks, into one table",
            "  grundy survey '0.?\?\?' '4.?\?\?' --to 2^16 --out octal    all 1,024 three-digit codes\n"
            "  grundy survey --list open.csv --to 1e9 --out open --max-time-per-game 10m\n"
            "  mpirun -n 8 grundy survey '0.?\?\?7' --to 2^20 --out late\n"
            "The same command resumes a survey, and a larger --to extends it."};
  }

  void declare(Arguments& arguments) override {
    arguments.list("PATTERN", patterns_, "Games, or codes in which each ? stands for 0-7");
    arguments.optional("--list", "FILE", list_, "Games, one a line or in a column of a CSV file; - for standard input");
    arguments.optional("--column", "NAME|N", column_, "The list's column of games, where that is not clear");
    arguments.required("--to", "N", to_, "The last heap");
    arguments.required("--out", "DIR", out_, "The folder for survey.csv and the runs");
    arguments.optional("--max-time-per-game", "TIME", max_time_, "Such as 10m; it counts a game's time in all resumes");
    arguments.optional("--threads", "T", threads_, "For each rank (default: its share of the CPUs)");
    arguments.optional("--keep", "all|waypoints", keep_, "Which values to store (default: waypoints)");
    arguments.optional("--checkpoint-every", "TIME", checkpoint_, "How often a game is saved (default: 5m)");
    arguments.optional("--memory", "SIZE", memory_, "A cap for each game, such as 4G (default: its share of the node)");
    arguments.flag("--json", json_, "Print the rows as JSON");
  }

  ExitCode run() override {
    catch_stop_signals();
    return run_as_team(invocation, [this](Team& team) {
      SurveyOptions options;
      Cores cores;
      GameNames games;
      team.together([&] {
        options = read_options();
        const std::optional<int> asked = asked_threads(threads_);
        cores = {team.threads_of_rank(asked), !asked};
        if (team.leads()) games = read_games();
      });
      SurveyProgress progress;
      options.notice = [&](const std::string& message) {
        progress.clear();
        tell(message);
      };
      const SurveyResult result =
          run_survey(team, games, options, cores, [&](SurveyCount count) { progress.update(count); });
      progress.clear();
      return team.leads() ? report(result, options.to) : kDone;
    });
  }

 private:
  SurveyOptions read_options() const {
    SurveyOptions options;
    options.folder = out_;
    options.to = parse_count(to_, "--to");
    if (keep_) options.keep = parse_keep(*keep_);
    if (max_time_) options.seconds_per_game = parse_duration(*max_time_, "--max-time-per-game");
    if (checkpoint_) options.checkpoint_seconds = parse_duration(*checkpoint_, "--checkpoint-every");
    if (memory_) options.memory_bytes = parse_size(*memory_, "--memory");
    options.stop = stop_requested;
    return options;
  }

  GameNames read_games() const {
    if (patterns_.empty() && !list_) throw InputError("no games to survey; give patterns such as '0.?\?\?', or --list");
    if (column_ && !list_) throw InputError("--column needs --list");
    GameNames games;
    for (const std::string& pattern : patterns_) add_pattern(games, pattern);
    if (list_) add_list(games, *list_, column_, tell);
    return games;
  }

  ExitCode report(const SurveyResult& result, Heap to) const {
    std::cout << (json_ ? survey_json : survey_text)(result.rows, to, result.table.string()) << std::flush;
    if (!result.complete) {
      if (std::ranges::max(result.rows, {}, &SurveyRow::headway).headway == Headway::kStalled) {
        return report_no_progress("every game that it took up was still preparing to go on", false);
      }
      tell("stopped and saved; the same command resumes the survey");
      return kStoppedEarly;
    }
    if (count_rows(result.rows, Status::kTime) > 0) tell("a larger --max-time-per-game takes the unfinished games on");
    return count_rows(result.rows, Status::kFailed) > 0 ? kFailed : kDone;
  }

  std::vector<std::string> patterns_;
  std::string to_, out_;
  std::optional<std::string> list_, column_, max_time_, threads_, keep_, checkpoint_, memory_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_survey_command() { return std::make_unique<SurveyCommand>(); }

}  // namespace grundy
