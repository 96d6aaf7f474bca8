// SIGTERM, SIGINT and SIGUSR1 as a request to save and stop.
#pragma once

namespace grundy {

// From now on these signals only set the flag below, except that a second SIGINT ends the process at once.
void catch_stop_signals();

// Any thread may ask.
bool stop_requested();

// Whether the last such signal was SIGUSR1, by which a batch system warns of a job's time limit.
bool time_limit_signalled();

}  // namespace grundy
