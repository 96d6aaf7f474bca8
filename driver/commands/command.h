// A subcommand of the program. Commands declare their arguments through this thin layer, so that only one file
// compiles CLI11.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/ranks.h"

namespace grundy {

// Names are spelt as CLI11 takes them: "GAME" for a positional, "--to" or "-o,--output" for an option.
class Arguments {
 public:
  virtual ~Arguments() = default;

  virtual void required(const std::string& name, const std::string& placeholder, std::string& text,
                        const std::string& help) = 0;
  virtual void optional(const std::string& name, const std::string& placeholder, std::optional<std::string>& text,
                        const std::string& help) = 0;
  // Any number of positionals, each as it was typed.
  virtual void list(const std::string& name, std::vector<std::string>& texts, const std::string& help) = 0;
  virtual void flag(const std::string& name, bool& given, const std::string& help) = 0;
};

class Command {
 public:
  struct Help {
    std::string name;
    std::string summary;   // one line
    std::string examples;  // indented lines
  };

  virtual ~Command() = default;

  virtual Help help() const = 0;
  virtual void declare(Arguments& arguments) = 0;

  // An exception goes to report_failure.
  virtual ExitCode run() = 0;

  Invocation invocation;  // set before `run`
};

// Each is defined in the file of its name.
std::unique_ptr<Command> make_values_command();
std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_info_command();
std::unique_ptr<Command> make_verify_command();
std::unique_ptr<Command> make_export_command();
std::unique_ptr<Command> make_compare_command();
std::unique_ptr<Command> make_publish_command();
std::unique_ptr<Command> make_play_command();
std::unique_ptr<Command> make_survey_command();
std::unique_ptr<Command> make_selftest_command();

}  // namespace grundy
