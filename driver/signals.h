// SIGTERM, SIGINT and SIGUSR1 as a request to save and stop.
#pragma once

namespace grundy {

// From now on these signals only set the flag below, except that a second SIGINT ends the process at once.
void catch_stop_signals();

// Any thread may ask.
bool stop_requested();

}  // namespace grundy
