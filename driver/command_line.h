#pragma once

namespace grundy {

// Parses the arguments, runs the command that they name, and returns the exit code.
int run_command_line(int argc, char** argv);

}  // namespace grundy
