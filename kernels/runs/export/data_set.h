// A run as a folder to upload: the values, the tables, the certificate, and what describes and checks them.
// No data file depends on the time, the machine or the number of threads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/runs/export/tables.h"

namespace grundy {

struct DataFile {
  std::string name;
  std::optional<Table> table;  // none for the certificate
  Heap last_heap = 0;
  std::uint64_t bytes = 0;
  std::string sha256;
};

struct DataSet {
  Heap last_value = 0;  // the last heap in the file of values
  ExportFormat format;

  // How the run was verified: the options of `grundy verify`, and what it found to hold.
  std::string verify_options;
  std::vector<std::string> checked;

  std::vector<DataFile> files;
};

// Throws InputError unless the folder is absent or empty.
void require_new_folder(const Path& folder);

// Fills in `set.files`. If it throws, it leaves the folder as it found it.
void write_data_set(RunReader& run, DataSet& set, const Path& folder);

}  // namespace grundy
