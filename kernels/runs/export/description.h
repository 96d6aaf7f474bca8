// What a data set says of itself, to programs and to people.
#pragma once

#include <string>

#include "kernels/runs/export/data_set.h"

namespace grundy {

// datapackage.json, by version 1 of the Frictionless specifications.
std::string data_package(const RunSummary& run, const DataSet& set);

std::string data_readme(const RunSummary& run, const DataSet& set);

}  // namespace grundy
