// One maker for each command; each is defined in the file of that name.
#pragma once

#include "driver/commands/command.h"

namespace grundy {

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
