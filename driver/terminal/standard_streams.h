// Results go to standard output, and messages to standard error.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace grundy {

// Takes the next bytes of some output, or throws.
using ByteSink = std::function<void(std::string_view)>;

// Runs `produce` with a sink for standard output. If the reader closes the pipe, the sink unwinds `produce` and this
// returns quietly. Any other failed write throws Error.
void write_standard_output(const std::function<void(const ByteSink&)>& produce);

// One line on standard error, after the program's name.
void tell(const std::string& message);

}  // namespace grundy
