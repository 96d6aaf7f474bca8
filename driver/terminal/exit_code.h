#pragma once

#include <exception>
#include <string>

namespace grundy {

enum ExitCode : int { kDone = 0, kFailed = 1, kBadInput = 2, kStoppedEarly = 75 };

// Prints its message. InputError gives kBadInput, Interrupted kStoppedEarly, and any other exception kFailed.
ExitCode report_failure(const std::exception& error);

// For a call that was stopped before it had added anything. Where a time limit did that it is a failure, since a
// script that answers kStoppedEarly with the same call would never end.
ExitCode report_no_progress(const std::string& reason, bool out_of_time);

}  // namespace grundy
