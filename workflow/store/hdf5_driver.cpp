#include "workflow/store/hdf5_driver.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <limits>
#include <new>

#include <hdf5.h>

namespace grundy {
namespace {

hid_t registered_driver = H5I_INVALID_HID;

struct DriverState : H5FD_t {
  DiskFile* file;
  haddr_t allocated;  // the end of the addresses that the library has handed out
  haddr_t size;
};

DriverState& state_of(H5FD_t* opened) { return *static_cast<DriverState*>(opened); }
const DriverState& state_of(const H5FD_t* opened) { return *static_cast<const DriverState*>(opened); }

H5FD_t* open_disk_file(const char* /*name*/, unsigned /*flags*/, hid_t access_list, haddr_t /*largest*/) {
  DiskFile* file = *static_cast<DiskFile* const*>(H5Pget_driver_info(access_list));
  const off_t size = ::lseek(file->descriptor.get(), 0, SEEK_END);
  return size < 0 ? nullptr : new (std::nothrow) DriverState{{}, file, 0, static_cast<haddr_t>(size)};
}

herr_t close_disk_file(H5FD_t* opened) {
  delete &state_of(opened);
  return 0;
}

// Past the end of the file the library expects zeros.
herr_t read_disk_file(H5FD_t* opened, H5FD_mem_t /*kind*/, hid_t /*list*/, haddr_t at, std::size_t size, void* bytes) {
  DiskFile& file = *state_of(opened).file;
  for (std::size_t done = 0; done < size && file.error == 0;) {
    char* const rest = static_cast<char*>(bytes) + done;
    const ssize_t count = ::pread(file.descriptor.get(), rest, size - done, static_cast<off_t>(at + done));
    if (count == 0) {
      std::memset(rest, 0, size - done);
      break;
    }
    if (count < 0 && errno != EINTR) file.error = errno;
    done += std::max<ssize_t>(count, 0);
  }
  return file.error == 0 ? 0 : -1;
}

herr_t write_disk_file(H5FD_t* opened, H5FD_mem_t /*kind*/, hid_t /*list*/, haddr_t at, std::size_t size,
                       const void* bytes) {
  DriverState& state = state_of(opened);
  DiskFile& file = *state.file;
  for (std::size_t done = 0; done < size && file.error == 0;) {
    const char* const rest = static_cast<const char*>(bytes) + done;
    const ssize_t count = ::pwrite(file.descriptor.get(), rest, size - done, static_cast<off_t>(at + done));
    if (count < 0 && errno != EINTR) file.error = errno;
    done += std::max<ssize_t>(count, 0);
  }
  state.size = std::max<haddr_t>(state.size, at + size);
  return 0;
}

herr_t truncate_disk_file(H5FD_t* opened, hid_t /*list*/, hbool_t /*closing*/) {
  DriverState& state = state_of(opened);
  DiskFile& file = *state.file;
  if (std::exchange(state.size, state.allocated) == state.allocated || file.error != 0) return 0;
  if (::ftruncate(file.descriptor.get(), static_cast<off_t>(state.size)) != 0) file.error = errno;
  return 0;
}

// The features and the map of free space are those of the default driver, so the files come out the same.
H5FD_class_t disk_driver() {
  H5FD_class_t driver{};
#ifdef H5FD_CLASS_VERSION
  driver.version = H5FD_CLASS_VERSION;
  driver.value = H5_VFD_RESERVED;
#endif
  driver.name = "grundy";
  driver.maxaddr = std::numeric_limits<off_t>::max();
  driver.fc_degree = H5F_CLOSE_WEAK;
  driver.fapl_size = sizeof(DiskFile*);
  // A host may shut the library down and use it again.
  driver.terminate = [] {
    registered_driver = H5I_INVALID_HID;
    return 0;
  };
  driver.open = open_disk_file;
  driver.close = close_disk_file;
  driver.read = read_disk_file;
  driver.write = write_disk_file;
  driver.truncate = truncate_disk_file;
  driver.query = [](const H5FD_t*, unsigned long* features) {
    *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA;
    return 0;
  };
  driver.get_eof = [](const H5FD_t* opened, H5FD_mem_t) { return state_of(opened).size; };
  driver.get_eoa = [](const H5FD_t* opened, H5FD_mem_t) { return state_of(opened).allocated; };
  driver.set_eoa = [](H5FD_t* opened, H5FD_mem_t, haddr_t end) {
    state_of(opened).allocated = end;
    return 0;
  };
  const H5FD_mem_t free_lists[] = H5FD_FLMAP_DICHOTOMY;
  std::ranges::copy(free_lists, driver.fl_map);
  return driver;
}

}  // namespace

// The registration must outlast every file: HDF5 drops a file's reference to its driver before it calls `close`.
int use_disk_file(std::int64_t access_list, DiskFile& file) {
  if (registered_driver < 0) {
    const H5FD_class_t driver = disk_driver();
    registered_driver = H5FDregister(&driver);
  }
  DiskFile* const address = &file;
  return registered_driver < 0 ? -1 : H5Pset_driver(access_list, registered_driver, &address);
}

}  // namespace grundy
