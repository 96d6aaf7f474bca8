// A command on every rank that a launcher started.
#pragma once

#include "driver/commands/flags.h"
#include "driver/terminal/exit_code.h"
#include "kernels/runs/cluster/team.h"

namespace grundy {

// The leader's exit code or exception is the job's; the other ranks end with 0, since a launcher kills a job at its
// first failure. An exception outside `Team::together` is printed and aborts the job.
// Throws InputError if a launcher started several copies that cannot meet, or gave them different jobs.
// It may start the program again, so nothing may have been read or written before.
ExitCode run_as_team(const Given& given, const std::function<ExitCode(Team&)>& body);

}  // namespace grundy
