// A range of values as one HDF5 file that needs no other: /values, and attributes that say what they are.
#pragma once

#include <span>

#include "kernels/sequence/value_source.h"
#include "workflow/store/hdf5_file.h"
#include "workflow/store/summary.h"

namespace grundy {

class ValuesFile {
 public:
  ValuesFile(const Path& path, const RunSummary& run, Range heaps);

  // The next values: a multiple of kChunkHeaps, or all that are left.
  void write(std::span<const Value> values);

  void finish();

 private:
  Hdf5File file_;
  Heap written_ = 0;
  std::uint32_t signature_ = 0;
};

// Both throw Error. The second gives the values of such a file in turn.
Heap first_heap_of_values_file(const Path& path);
void read_values_file(const Path& path, const std::function<void(std::span<const Value>)>& take);

}  // namespace grundy
