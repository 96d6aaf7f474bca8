// A run as a folder to upload: the values, the tables, the certificate, and what describes and checks them.
// No data file depends on the time, the machine or the number of threads.
#pragma once

#include "kernels/runs/export/description.h"

namespace grundy {

// Throws InputError unless the folder is absent or empty.
void require_new_folder(const Path& folder);

// Fills in `set.files`. If it throws, it leaves the folder as it found it.
void write_data_set(RunReader& run, DataSet& set, const Path& folder);

}  // namespace grundy
