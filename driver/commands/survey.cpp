#include "workflow/survey/survey.h"

#include <algorithm>
#include <iostream>

#include "driver/commands/command.h"
#include "driver/terminal/signals.h"
#include "driver/terminal/survey_output.h"
#include "kernels/rules/rules.h"
#include "workflow/survey/game_list.h"
#include "workflow/survey/survey_table.h"

namespace grundy {
namespace {

SurveyOptions survey_options(const Given& given) {
  SurveyOptions options;
  options.folder = given["--out"];
  options.to = given.count("--to").value_or(0);
  options.keep = given.keep();
  options.verify = given.verify();
  options.seconds_per_game = given.seconds("--max-time-per-game");
  options.checkpoint_seconds = given.seconds("--checkpoint-every").value_or(options.checkpoint_seconds);
  options.memory_bytes = given.memory().value_or(0);
  options.stop = stop_requested;
  return options;
}

GameNames read_games(const Given& given) {
  if (given.has("--column") && !given.has("--list")) throw InputError("--column needs --list");
  GameNames games;
  for (const std::string& pattern : given.texts.at("PATTERN")) {
    add_pattern(games, pattern, tell);
    if (pattern.find('?') == std::string::npos || !game_named(pattern)) continue;
    tell("in " + quoted(pattern) + ", ? is taken as a wildcard; give the game with the suffix ? in a --list");
  }
  if (given.has("--list")) add_list(games, given["--list"], given.text("--column"), tell);
  return games;
}

ExitCode report(const Given& given, const SurveyResult& result, Heap to) {
  std::cout << (given.has("--json") ? survey_json : survey_text)(result.rows, to, result.table.string()) << std::flush;
  if (!result.complete) {
    if (!result.rows.empty() && std::ranges::max(result.rows, {}, &SurveyRow::headway).headway == Headway::kStalled) {
      return report_no_progress("every game that it took up was still preparing to go on", false);
    }
    tell("stopped and saved; the same command resumes the survey");
    return kStoppedEarly;
  }
  if (count_rows(result.rows, Status::kTime) > 0) tell("a larger --max-time-per-game takes the unfinished games on");
  return count_rows(result.rows, Status::kFailed) > 0 ? kFailed : kDone;
}

ExitCode survey_command(const Given& given) {
  return run_as_team(given, [&](Team& team) {
    exit_on_stop_signals();
    SurveyOptions options;
    Cores cores;
    GameNames games;
    team.together([&] {
      options = survey_options(given);
      const std::optional<int> asked = given.asked_threads();
      cores = {team.threads_of_rank(asked), !asked};
      if (team.leads()) games = read_games(given);
      catch_stop_signals();
    });
    SurveyProgress progress;
    options.notice = [&](const std::string& message) {
      progress.clear();
      tell(message);
    };
    const SurveyResult result =
        run_survey(team, std::move(games), options, cores, [&](SurveyCount count) { progress.update(count); });
    progress.clear();
    return team.leads() ? report(given, result, options.to) : kDone;
  });
}

}  // namespace

const Command kSurveyCommand{
    "survey",
    "Run many games, on all cores and ranks, into one table",
    "  grundy survey '0.?\?\?' '4.?\?\?' --to 2^16 --out octal    all 1,024 three-digit codes\n"
    "  grundy survey --out octal --to 1e9 --max-time-per-game 1m    goes on with that folder's open games\n"
    "  grundy survey --list open.csv --to 1e9 --out open --max-time-per-game 10m\n"
    "  grundy survey '0.##' --to 1e4 --out hex                 all 256 two-digit hexadecimal codes\n"
    "  grundy survey sub:3of12 --to 1e5 --out sets             all sets of 3 members up to 12\n"
    "  mpirun -n 8 grundy survey '0.?\?\?7' --to 2^20 --out late\n"
    "The same command resumes a survey, and a larger --to extends it.",
    {{Flag::kList, "PATTERN", "",
      "Games; codes in which ? stands for 0-7 and # for 0-F; or sub:KofM (default: the folder's open games)"},
     {Flag::kOptional, "--list", "FILE", "Games, one a line or in a column of a CSV file; - for standard input"},
     {Flag::kOptional, "--column", "NAME|N", "The list's column of games, where that is not clear"},
     {Flag::kRequired, "--to", "N", "The last heap"},
     {Flag::kRequired, "--out", "DIR", "The folder for survey.csv and the runs"},
     {Flag::kOptional, "--max-time-per-game", "TIME", "Such as 10m; it counts a game's time in all resumes"},
     {Flag::kOptional, "--threads", "T", "For each rank (default: its share of the CPUs)"},
     {Flag::kOptional, "--keep", "all|waypoints", "Which values to store (default: waypoints)"},
     {Flag::kOptional, "--checkpoint-every", "TIME", "How often a game is saved (default: 5m)"},
     {Flag::kOptional, "--memory", "SIZE", "A cap for each game, such as 4G (default: its share of the node)"},
     {Flag::kSwitch, "--verify", "", "Check every heap independently before it is saved, also in later resumes"},
     {Flag::kSwitch, "--no-verify", "", "Go on without that check, even if --verify is given"},
     {Flag::kSwitch, "--json", "", "Print the rows as JSON"}},
    survey_command,
};

}  // namespace grundy
