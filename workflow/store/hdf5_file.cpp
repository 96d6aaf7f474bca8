#include "workflow/store/hdf5_file.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <mutex>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <hdf5.h>

namespace grundy {
namespace {

constexpr std::size_t kPlainTableCells = 512;  // a smaller table is not worth a chunk index
constexpr std::size_t kTableChunkCells = 1 << 15;
constexpr hsize_t kLargestChunkBytes = 1 << 24;

// Held round every call. The library prints no errors meanwhile, and afterwards does as its other users chose.
class Library {
 public:
  Library() : lock_(mutex()) {
    if (H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_) >= 0 && printer_ != nullptr)
      H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  ~Library() {
    if (printer_ != nullptr) H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_);
  }

 private:
  static std::recursive_mutex& mutex() {
    static std::recursive_mutex only;
    [[maybe_unused]] static const int registered =
        pthread_atfork([] { only.lock(); }, [] { only.unlock(); }, [] { std::construct_at(&only); });
    return only;
  }

  std::lock_guard<std::recursive_mutex> lock_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

// The library's innermost reason for its last failure.
std::string last_cause() {
  const auto visit = [](unsigned /*depth*/, const H5E_error2_t* error, void* found) -> herr_t {
    auto& cause = *static_cast<std::string*>(found);
    const std::string text = error->desc != nullptr ? error->desc : "";
    if (cause.empty()) cause = text.substr(0, text.find('\n'));
    return 0;
  };
  std::string cause;
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, visit, &cause);
  H5Eclear2(H5E_DEFAULT);
  return cause.empty() ? "unexpected content" : cause;
}

hid_t type_of(Element element) {
  if (element == Element::kUint8) return H5T_STD_U8LE;
  if (element == Element::kUint16) return H5T_STD_U16LE;
  return element == Element::kUint32 ? H5T_STD_U32LE : H5T_STD_I64LE;
}

}  // namespace

void skip_hdf5_clean_up() { H5dont_atexit(); }

class Hdf5File::Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

Hdf5File::Hdf5File(Path path, bool writing) : path_(std::move(path)), writing_(writing) {}

Hdf5File::Hdf5File(Hdf5File&& other) noexcept
    : path_(std::move(other.path_)),
      writing_(other.writing_),
      disk_(std::move(other.disk_)),
      id_(std::exchange(other.id_, -1)),
      datasets_(std::exchange(other.datasets_, {})) {}

Hdf5File::~Hdf5File() {
  const Library library;
  if (!release()) H5Eclear2(H5E_DEFAULT);
}

void Hdf5File::check(std::int64_t status) const {
  const int error = disk_ ? disk_->error : 0;
  if (status >= 0 && error == 0) return;
  std::string cause = last_cause();
  if (error != 0) cause = std::generic_category().message(error);
  if (writing_) throw FileError("cannot write " + shown(path_) + ": " + cause);
  throw DamagedFile(path_, "cannot be read: " + cause);
}

Hdf5File::Handle Hdf5File::own(std::int64_t id) const {
  Handle owned(id);
  check(id);
  return owned;
}

Hdf5File::Handle Hdf5File::disk_access(int flags) {
  disk_ = std::make_unique<DiskFile>(path_, flags);
  if (disk_->descriptor.get() < 0) disk_->error = errno;
  Handle list = own(H5Pcreate(H5P_FILE_ACCESS));
  // The format of 1.10 has virtual datasets, and checksums all its metadata.
  if (writing_) check(H5Pset_libver_bounds(list, H5F_LIBVER_V110, H5F_LIBVER_V110));
  check(use_disk_file(list, *disk_));
  return list;
}

Hdf5File Hdf5File::create(const Path& path, std::size_t header_bytes) {
  const Library library;
  Hdf5File file(path, true);
  const Handle list = file.own(H5Pcreate(H5P_FILE_CREATE));
  file.check(H5Pset_userblock(list, header_bytes));
  file.check(H5Pset_obj_track_times(list, false));
  const Handle access = file.disk_access(O_RDWR | O_CREAT | O_TRUNC);
  file.check(file.id_ = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, list, access));
  return file;
}

Hdf5File Hdf5File::open(const Path& path) {
  const Library library;
  Hdf5File file(path, false);
  const Handle list = file.disk_access(O_RDONLY);
  file.check(file.id_ = H5Fopen(path.c_str(), H5F_ACC_RDONLY, list));
  return file;
}

Hdf5File Hdf5File::open_image(const Path& path, std::string_view content) {
  const Library library;
  Hdf5File file(path, false);
  const Handle list = file.own(H5Pcreate(H5P_FILE_ACCESS));
  file.check(H5Pset_fapl_core(list, 1 << 16, false));
  file.check(H5Pset_file_image(list, const_cast<char*>(content.data()), content.size()));
  // The library wants a name that no file and no other open image has.
  static std::uint64_t images = 0;
  const std::string name = fmt::format("/dev/null/{}", ++images);
  file.check(file.id_ = H5Fopen(name.c_str(), H5F_ACC_RDONLY, list));
  return file;
}

// Nothing is closed twice: a close that fails has freed the object all the same.
bool Hdf5File::release() {
  bool closed = true;
  for (const auto& open : std::exchange(datasets_, {})) closed &= H5Dclose(open.second) >= 0;
  if (id_ >= 0) closed &= H5Fclose(std::exchange(id_, -1)) >= 0;
  return closed;
}

void Hdf5File::close() {
  const Library library;
  check(release() ? 0 : -1);
  if (disk_ && ::close(disk_->descriptor.release()) != 0) throw_file_error("write", path_);
}

void Hdf5File::set_text(const std::string& name, const std::string& text) {
  const Library library;
  const Handle type = own(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, H5T_VARIABLE));  // h5py reads this kind as str
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  const Handle space = own(H5Screate(H5S_SCALAR));
  const Handle attribute = own(H5Acreate2(id_, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  const char* characters = text.c_str();
  check(H5Awrite(attribute, type, &characters));
}

void Hdf5File::set_integer(const std::string& name, std::int64_t number) {
  const Library library;
  const Handle space = own(H5Screate(H5S_SCALAR));
  const Handle attribute = own(H5Acreate2(id_, name.c_str(), H5T_STD_I64LE, space, H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, H5T_NATIVE_INT64, &number));
}

bool Hdf5File::has_table(const std::string& name) const {
  const Library library;
  const htri_t exists = H5Lexists(id_, name.c_str(), H5P_DEFAULT);
  check(exists);
  return exists > 0;
}

bool Hdf5File::has_attribute(const std::string& name) const {
  const Library library;
  const htri_t exists = H5Aexists(id_, name.c_str());
  check(exists);
  return exists > 0;
}

std::string Hdf5File::text(const std::string& name) const {
  const Library library;
  const Handle attribute = own(H5Aopen(id_, name.c_str(), H5P_DEFAULT));
  const Handle type = own(H5Aget_type(attribute));
  const Handle space = own(H5Aget_space(attribute));
  check(H5Tis_variable_str(type) > 0 && H5Sget_simple_extent_npoints(space) == 1 ? 0 : -1);
  char* characters = nullptr;
  check(H5Aread(attribute, type, &characters));
  std::string result = characters != nullptr ? characters : "";
  H5free_memory(characters);
  return result;
}

std::int64_t Hdf5File::integer(const std::string& name) const {
  const Library library;
  const Handle attribute = own(H5Aopen(id_, name.c_str(), H5P_DEFAULT));
  const Handle space = own(H5Aget_space(attribute));
  check(H5Sget_simple_extent_npoints(space) == 1 ? 0 : -1);
  std::int64_t number = 0;
  check(H5Aread(attribute, H5T_NATIVE_INT64, &number));
  return number;
}

Hdf5File::Handle Hdf5File::make_space(std::span<const std::int64_t> shape, bool unlimited) const {
  const std::vector<hsize_t> sizes(shape.begin(), shape.end());
  const std::vector<hsize_t> no_limit(shape.size(), H5S_UNLIMITED);
  return own(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), unlimited ? no_limit.data() : nullptr));
}

Hdf5File::Handle Hdf5File::chunked_list(std::span<const std::int64_t> shape) const {
  const std::vector<hsize_t> sizes(shape.begin(), shape.end());
  Handle list = own(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_chunk(list, static_cast<int>(sizes.size()), sizes.data()));
  check(H5Pset_shuffle(list));
  check(H5Pset_deflate(list, 1));
  return list;
}

std::int64_t Hdf5File::create_dataset(const std::string& name, Element element, const Handle& space,
                                      const Handle& list) {
  check(H5Pset_obj_track_times(list, false));
  const hid_t id = H5Dcreate2(id_, name.c_str(), type_of(element), space, H5P_DEFAULT, list, H5P_DEFAULT);
  return keep_open(name, id);
}

std::int64_t Hdf5File::dataset(const std::string& name) const {
  for (const auto& [known, id] : datasets_) {
    if (known == name) return id;
  }
  return keep_open(name, H5Dopen2(id_, name.c_str(), H5P_DEFAULT));
}

std::int64_t Hdf5File::keep_open(const std::string& name, std::int64_t id) const {
  if (id >= 0) datasets_.emplace_back(name, id);
  check(id);
  return id;
}

void Hdf5File::write_table(const std::string& name, std::span<const std::int64_t> cells, std::size_t columns) {
  const Library library;
  const std::size_t width = std::max<std::size_t>(columns, 1);
  std::vector<std::int64_t> shape{static_cast<std::int64_t>(cells.size() / width)};
  if (columns > 0) shape.push_back(static_cast<std::int64_t>(columns));
  const Handle space = make_space(shape);
  if (cells.size() <= kPlainTableCells) {
    const hid_t id = create_dataset(name, Element::kInt64, space, own(H5Pcreate(H5P_DATASET_CREATE)));
    if (!cells.empty()) check(H5Dwrite(id, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, cells.data()));
    return;
  }
  shape[0] = std::clamp<std::int64_t>(kTableChunkCells / width, 1, shape[0]);
  const hid_t id = create_dataset(name, Element::kInt64, space, chunked_list(shape));
  const std::size_t step = shape[0] * width;
  for (std::size_t done = 0; done < cells.size(); done += step) {
    const std::string chunk = encode_cells(cells.subspan(done, std::min(step, cells.size() - done)), step);
    const std::array<hsize_t, 2> corner{done / width, 0};
    check(H5Dwrite_chunk(id, H5P_DEFAULT, 0, corner.data(), chunk.size(), chunk.data()));
  }
}

std::vector<std::int64_t> Hdf5File::shape_of(const std::string& name) const {
  const Handle space = own(H5Dget_space(dataset(name)));
  std::array<hsize_t, H5S_MAX_RANK> sizes{};
  const int rank = H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
  check(rank == 1 || rank == 2 ? 0 : -1);
  return {sizes.begin(), sizes.begin() + rank};
}

std::vector<std::int64_t> Hdf5File::read_table(const std::string& name, std::size_t columns) const {
  const Library library;
  const std::vector<std::int64_t> shape = shape_of(name);
  const bool expected = columns == 0 ? shape.size() == 1 : shape.size() == 2 && std::cmp_equal(shape[1], columns);
  check(expected && shape[0] >> 33 == 0 && columns >> 20 == 0 ? 0 : -1);
  std::vector<std::int64_t> cells(shape[0] * std::max<std::size_t>(columns, 1));
  if (!cells.empty()) check(H5Dread(dataset(name), H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, cells.data()));
  return cells;
}

void Hdf5File::create_chunked(const std::string& name, Element element, std::int64_t chunk_elements) {
  const Library library;
  create_dataset(name, element, make_space(std::array<std::int64_t, 1>{0}, true),
                 chunked_list(std::array{chunk_elements}));
}

void Hdf5File::write_chunk(const std::string& name, std::int64_t offset, std::string_view chunk,
                           std::int64_t new_size) {
  const Library library;
  const hsize_t corner = offset;
  const hsize_t size = new_size;
  check(H5Dset_extent(dataset(name), &size));
  check(H5Dwrite_chunk(dataset(name), H5P_DEFAULT, 0, &corner, chunk.size(), chunk.data()));
}

std::string Hdf5File::read_chunk(const std::string& name, std::int64_t offset) const {
  const Library library;
  const std::vector<std::int64_t> shape = shape_of(name);
  check(shape.size() == 1 && offset < shape[0] ? 0 : -1);
  const hsize_t corner = offset;
  hsize_t bytes = 0;
  check(H5Dget_chunk_storage_size(dataset(name), &corner, &bytes));
  check(bytes > 0 && bytes <= kLargestChunkBytes ? 0 : -1);
  std::string chunk(bytes, '\0');
  std::uint32_t skipped_filters = 0;
#if H5_VERS_MAJOR >= 2
  std::size_t room = chunk.size();
  check(H5Dread_chunk2(dataset(name), H5P_DEFAULT, &corner, &skipped_filters, chunk.data(), &room));
#else
  check(H5Dread_chunk(dataset(name), H5P_DEFAULT, &corner, &skipped_filters, chunk.data()));
#endif
  check(skipped_filters == 0 ? 0 : -1);
  return chunk;
}

void Hdf5File::create_virtual(const std::string& name, std::int64_t size, std::uint32_t fill,
                              const std::vector<VirtualPart>& parts) {
  const Library library;
  const auto selection = [&](std::int64_t extent, hsize_t first, hsize_t count) {
    Handle space = make_space(std::array{extent});
    const hsize_t once = 1;
    check(H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, nullptr, &once, &count));
    return space;
  };
  const Handle list = own(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_fill_value(list, H5T_NATIVE_UINT32, &fill));
  for (const VirtualPart& part : parts) {
    check(H5Pset_virtual(list, selection(size, part.first, part.count), part.file.c_str(), part.dataset.c_str(),
                         selection(part.offset + part.count, part.offset, part.count)));
  }
  create_dataset(name, Element::kUint32, make_space(std::array{size}), list);
}

}  // namespace grundy
