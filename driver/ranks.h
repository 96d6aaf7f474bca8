// A command on every rank that a launcher started.
#pragma once

#include "driver/terminal/exit_code.h"
#include "kernels/runs/cluster/team.h"

namespace grundy {

// How the program was called.
struct Invocation {
  std::vector<std::string> words;  // as they were given, with the program's name first

  // The version, the command and its arguments in a fixed order, without those that suit a rank to its node.
  std::string job;
};

// The leader's exit code or exception is the job's; the other ranks end with 0, since a launcher kills a job at its
// first failure. An exception outside `Team::together` is printed and aborts the job.
// Throws InputError if a launcher started several copies that cannot meet, or gave them different jobs.
// It may start the program again, so nothing may have been read or written before.
ExitCode run_as_team(const Invocation& invocation, const std::function<ExitCode(Team&)>& body);

}  // namespace grundy
