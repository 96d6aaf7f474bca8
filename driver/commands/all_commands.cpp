#include "driver/commands/all_commands.h"

namespace grundy {

std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(make_values_command());
  commands.push_back(make_run_command());
  commands.push_back(make_info_command());
  commands.push_back(make_verify_command());
  commands.push_back(make_export_command());
  commands.push_back(make_compare_command());
  commands.push_back(make_publish_command());
  commands.push_back(make_play_command());
  commands.push_back(make_survey_command());
  commands.push_back(make_selftest_command());
  return commands;
}

}  // namespace grundy
