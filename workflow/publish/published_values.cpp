#include "workflow/publish/published_values.h"

#include <cstring>
#include <regex>

#include "kernels/support/messages.h"
#include "workflow/publish/formats.h"
#include "workflow/store/values_file.h"
#include "workflow/text/read_listing.h"

namespace grundy {
namespace {

// How the numbers of an array lie in its file, little-endian.
struct ArrayLayout {
  std::size_t width = sizeof(Value);
  bool has_sign = false;
};

// Takes the header off the first bytes of a file.
ArrayLayout npy_layout(const Path& file, std::string_view& bytes) {
  const std::string header(bytes.substr(0, bytes.substr(0, 1024).find('\n', bytes.find('}')) + 1));
  const std::regex fields(R"(\{'descr': '[<|]([iu])([1248])', 'fortran_order': False, 'shape': \((\d+),\), \})");
  std::smatch found;
  if (!header.starts_with("\x93NUMPY") || !std::regex_search(header, found, fields)) {
    throw DamagedFile(file, "does not start as a NumPy array of little-endian integers in one dimension does");
  }
  const ArrayLayout layout{std::stoul(found[2]), found[1] == "i"};
  if (found[3] != std::to_string((std::filesystem::file_size(file) - header.size()) / layout.width)) {
    throw DamagedFile(file, "does not hold as many values as its header says");
  }
  bytes.remove_prefix(header.size());
  return layout;
}

void read_binary_values(const Path& file, bool npy, const TakeValues& take) {
  ArrayLayout layout;
  std::vector<Value> values;
  read_file_in_pieces(file, [&](std::string_view bytes) {
    if (std::exchange(npy, false)) layout = npy_layout(file, bytes);
    if (bytes.size() % layout.width != 0) throw DamagedFile(file, "ends within a value");
    values.resize(bytes.size() / layout.width);
    const int bits = std::min<int>(32, 8 * layout.width - (layout.has_sign ? 1 : 0));
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::uint64_t number = 0;
      std::memcpy(&number, &bytes[i * layout.width], layout.width);
      if (number >> bits != 0) throw DamagedFile(file, "holds a number that is negative, or too large for a value");
      values[i] = static_cast<Value>(number);
    }
    take(values);
  });
}

void read_text_values(const Path& file, const TakeValues& take) {
  TextInput input(file);
  Heap heap = 0;
  std::vector<Value> values;
  read_listing(input, {}, [&](const Entry& entry) {
    if (entry.key != heap) throw Error(input.where(entry.line) + ": heap " + with_commas(heap) + " should come here");
    values.push_back(static_cast<Value>(entry.number));
    if (++heap % kChunkHeaps == 0) take(std::exchange(values, {}));
  });
  take(values);
}

}  // namespace

void read_published_values(const Path& file, const TakeValues& take) {
  bool any = false;
  const TakeValues note = [&](std::span<const Value> values) {
    any |= !values.empty();
    take(values);
  };
  const std::optional<ValueFormat> format = choose_format(Table::kValues, {}, file).stream;
  if (!format) {
    read_values_file(file, note);
  } else if (is_binary(*format)) {
    read_binary_values(file, format == ValueFormat::kNpy, note);
  } else {
    read_text_values(file, note);
  }
  if (!any) throw DamagedFile(file, "has no values");
}

std::vector<Value> held_values(const Path& file, const Settings& settings) {
  const std::uint64_t most = settings.memory_bytes > 0 ? settings.memory_bytes / sizeof(Value) : kMaxHeap;
  std::vector<Value> values;
  values.reserve(std::min<std::uint64_t>(std::filesystem::file_size(file) / 2, most));
  read_published_values(file, [&](std::span<const Value> next) {
    if (values.size() + next.size() > most) {
      throw MemoryError(shown(file) + " has more values than the " + with_commas(static_cast<Heap>(most)) +
                            " that fit in memory here",
                        0);
    }
    settings.go_on({"read"}, 0, 0);
    values.insert(values.end(), next.begin(), next.end());
  });
  return values;
}

}  // namespace grundy
