// A run's summary as `run` and `info` print it.
#pragma once

#include <string>

#include "kernels/runs/store/summary.h"

namespace grundy {

std::string summary_text(const RunSummary& summary);

}  // namespace grundy
