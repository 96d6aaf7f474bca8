#include <iostream>

#include "driver/commands/command.h"
#include "driver/terminal/summary_output.h"
#include "workflow/store/run_reader.h"

namespace grundy {
namespace {

ExitCode info_command(const Given& given) {
  // The writer comes first: if it ends meanwhile, its last checkpoint is not taken for that of a killed run.
  const std::optional<RunWriter> writer = writer_of(given["DIR"]);
  RunReader run(given["DIR"]);
  const RunSummary summary = current_summary(run);
  std::cout << (given.has("--json") ? summary_json(summary, writer.has_value())
                                    : summary_text(summary, writer) + news_text(summary, run.folder()));
  return kDone;
}

}  // namespace

const Command kInfoCommand{
    "info",
    "Show what a run has proved, whether it is going, and what is new",
    "  grundy info runs/grundy\n"
    "  grundy info runs/0.16 --json",
    {{Flag::kRequired, "DIR", "", "The run's folder"}, {Flag::kSwitch, "--json", "", "Print the summary as JSON"}},
    info_command,
};

}  // namespace grundy
