#include <iostream>

#include "driver/commands/command.h"
#include "driver/terminal/forecast_output.h"
#include "kernels/rules/rules.h"
#include "workflow/store/run_folder.h"
#include "workflow/text/set_file.h"

namespace grundy {
namespace {

ExitCode plan_command(const Given& given) {
  PlanRequest request{.to = given.count("--to").value_or(0),
                      .keep = given.keep(),
                      .verify = given.verify(),
                      .settings = given.settings()};
  const auto print = [&](const Game& game, const Plan& plan) {
    std::cout << (given.has("--json") ? plan_json : plan_text)(game, request, plan);
  };

  const std::string name = with_set_read(given["GAME"], tell);
  if (names_a_folder(name)) {
    RunReader run(name, request.settings);
    if (game_named(name).value_or(run.game()) == run.game()) {
      if (game_named(name)) tell("planning from the checkpoint in the folder " + shown(name));
      print(run.game(), plan_extension(run, request));
      return kDone;
    }
  }
  const Game game = Game::parse(name);
  if (const Path folder = default_folder(game); is_run_folder(folder)) {
    tell("planning from heap 0; to go on from the run that exists, give " + shown(folder));
  }
  print(game, plan_new_run(game, request));
  return kDone;
}

}  // namespace

const Command kPlanCommand{
    "plan",
    "Probe a game for a few seconds, and say what time, memory and disk a run will take",
    "  grundy plan grundy --to 2^35\n"
    "  grundy plan 0.007 --to 2^30 --threads 64 --keep waypoints\n"
    "  grundy plan runs/grundy --to 2^36                    from its checkpoint\n"
    "Nothing is written.",
    {{Flag::kRequired, "GAME", "", "A code such as 0.77, a name such as grundy, or a run's folder"},
     {Flag::kRequired, "--to", "N", "The last heap, such as 1e9 or 2^35-1"},
     {Flag::kOptional, "--threads", "T", "Also more than this machine has (default: its CPUs)"},
     {Flag::kOptional, "--keep", "all|waypoints", "As for run"},
     {Flag::kSwitch, "--verify", "", "As for run"},
     {Flag::kSwitch, "--no-verify", "", "As for run"},
     {Flag::kSwitch, "--json", "", "Print the plan as JSON"}},
    plan_command,
};

}  // namespace grundy
