#include <iostream>

#include "driver/commands/command.h"
#include "driver/terminal/summary_output.h"
#include "kernels/runs/store/run_reader.h"

namespace grundy {
namespace {

class InfoCommand : public Command {
 public:
  Help help() const override {
    return {"info", "Show what a run has proved, also while it is going",
            "  grundy info runs/grundy\n"
            "  grundy info runs/0.16 --json"};
  }

  void declare(Arguments& arguments) override {
    arguments.required("DIR", "", folder_, "The run's folder");
    arguments.flag("--json", json_, "Print the summary as JSON");
  }

  ExitCode run() override {
    const RunReader reader(folder_);
    std::cout << (json_ ? summary_json(reader.summary()) : summary_text(reader.summary()));
    return kDone;
  }

 private:
  std::string folder_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_info_command() { return std::make_unique<InfoCommand>(); }

}  // namespace grundy
