// A thin layer over HDF5's C library. Any thread may call it: one lock covers the library, which many builds need.
// A fork waits for the call that is going.
// Every failure throws an Error that names the file.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workflow/store/chunk.h"
#include "workflow/store/hdf5_driver.h"
#include "workflow/system/files.h"

namespace grundy {

// For a program with no other user of HDF5, before any file is used. The library's clean-up at exit then has nothing to
// flush, and after a file with damaged metadata it would print a complaint of its own.
void skip_hdf5_clean_up();

// Part of a virtual dataset: `count` elements from `first` on are those of another file's dataset from `offset` on.
struct VirtualPart {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::string file;
  std::string dataset;
  std::int64_t offset = 0;
};

class Hdf5File {
 public:
  // Replaces any file of that name. HDF5 leaves the first `header_bytes`, 0 or 512, to the caller.
  static Hdf5File create(const Path& path, std::size_t header_bytes = 0);
  static Hdf5File open(const Path& path);
  static Hdf5File open_image(const Path& path, std::string_view content);  // the path only names it in errors

  Hdf5File(Hdf5File&& other) noexcept;
  Hdf5File& operator=(Hdf5File&&) = delete;
  ~Hdf5File();

  // A file that was written is whole only once this has returned. It does not sync.
  void close();

  // Attributes of the root group.
  void set_text(const std::string& name, const std::string& text);
  void set_integer(const std::string& name, std::int64_t number);
  bool has_table(const std::string& name) const;
  bool has_attribute(const std::string& name) const;
  std::string text(const std::string& name) const;
  std::int64_t integer(const std::string& name) const;

  // Whole datasets of int64: a list if `columns` is 0, else a table, row by row.
  void write_table(const std::string& name, std::span<const std::int64_t> cells, std::size_t columns = 0);
  std::vector<std::int64_t> read_table(const std::string& name, std::size_t columns = 0) const;

  // A list that is written a chunk at a time. It starts empty.
  void create_chunked(const std::string& name, Element element, std::int64_t chunk_elements);

  // `chunk` holds the bytes of a PackedChunk. The list then has `new_size` elements.
  void write_chunk(const std::string& name, std::int64_t offset, std::string_view chunk, std::int64_t new_size);
  std::string read_chunk(const std::string& name, std::int64_t offset) const;

  // A list of uint32. Where no part or no file gives an element, it reads as `fill`.
  void create_virtual(const std::string& name, std::int64_t size, std::uint32_t fill,
                      const std::vector<VirtualPart>& parts);

 private:
  class Handle;

  Hdf5File(Path path, bool writing);
  void check(std::int64_t status) const;
  Handle own(std::int64_t id) const;
  Handle disk_access(int flags);
  Handle chunked_list(std::span<const std::int64_t> shape) const;
  Handle make_space(std::span<const std::int64_t> shape, bool unlimited = false) const;
  std::vector<std::int64_t> shape_of(const std::string& name) const;
  std::int64_t create_dataset(const std::string& name, Element element, const Handle& space, const Handle& list);
  std::int64_t dataset(const std::string& name) const;
  std::int64_t keep_open(const std::string& name, std::int64_t id) const;
  bool release();

  Path path_;
  bool writing_;
  std::unique_ptr<DiskFile> disk_;  // null for an image
  std::int64_t id_ = -1;
  mutable std::vector<std::pair<std::string, std::int64_t>> datasets_;  // open until the file is closed
};

}  // namespace grundy
