// How HDF5 reaches our files. Its own driver would harm a program that uses HDF5 too, such as Python with h5py, in two
// ways. It shares a file between all who have it open, and refuses those whose settings differ. And a write that fails
// while a file is closed leaves a dead file behind, on which the library's clean-up at exit crashes.
// This driver shares nothing and takes no locks. It keeps a failed write from the library, and notes it for the caller.
#pragma once

#include <cstdint>

#include "workflow/system/descriptor.h"

namespace grundy {

struct DiskFile {
  DiskFile(const std::filesystem::path& path, int flags) : descriptor(path, flags) {}

  Descriptor descriptor;
  int error = 0;  // the errno of the first call that failed; nothing is written after it
};

// The HDF5 file that is opened with this access list will be `file`, which must outlive it. Negative if it fails.
// Only one thread may call it at a time.
int use_disk_file(std::int64_t access_list, DiskFile& file);

}  // namespace grundy
