// A run's summary as `run` and `info` print it.
#pragma once

#include <string>

#include "kernels/runs/store/summary.h"

namespace grundy {

// One object on one line, with its newline.
std::string summary_json(const RunSummary& summary);

std::string summary_text(const RunSummary& summary);

}  // namespace grundy
