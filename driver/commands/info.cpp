#include <iostream>

#include "driver/commands/command.h"
#include "driver/terminal/summary_output.h"
#include "kernels/runs/store/run_reader.h"

namespace grundy {
namespace {

ExitCode info_command(const Given& given) {
  const RunReader reader(given["DIR"]);
  std::cout << (given.has("--json") ? summary_json(reader.summary()) : summary_text(reader.summary()));
  return kDone;
}

}  // namespace

const Command kInfoCommand{
    "info",
    "Show what a run has proved, also while it is going",
    "  grundy info runs/grundy\n"
    "  grundy info runs/0.16 --json",
    {{Flag::kRequired, "DIR", "", "The run's folder"}, {Flag::kSwitch, "--json", "", "Print the summary as JSON"}},
    info_command,
};

}  // namespace grundy
