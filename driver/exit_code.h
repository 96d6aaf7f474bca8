#pragma once

#include <exception>

namespace grundy {

enum ExitCode : int { kDone = 0, kFailed = 1, kBadInput = 2, kStoppedEarly = 75 };

// Prints its message. InputError gives kBadInput, Interrupted kStoppedEarly, and any other exception kFailed.
ExitCode report_failure(const std::exception& error);

}  // namespace grundy
