#include "workflow/publish/formats.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "kernels/support/messages.h"

namespace grundy {
namespace {

constexpr std::array<std::string_view, 6> kTableNames = {"values", "records",   "zeros",
                                                         "rare",   "histogram", "exceptions"};

// The first entry with an extension owns it, and the first with a name gives its usual extension.
constexpr std::array<ExportFormat, 10> kFormats = {
    {{ValueFormat::kBFile, "bfile", ".txt", "as lines of a heap and its value"},
     {ValueFormat::kBFile, "bfile", ".bfile"},
     {ValueFormat::kList, "list", ".list", "separated by commas"},
     {ValueFormat::kCsv, "csv", ".csv", "as rows of a heap and its value"},
     {ValueFormat::kJson, "json", ".json", "in the JSON field values"},
     {ValueFormat::kU32, "u32", ".u32", "as raw little-endian 32-bit integers"},
     {ValueFormat::kU32, "u32", ".bin"},
     {ValueFormat::kNpy, "npy", ".npy", "as a NumPy array"},
     {std::nullopt, "h5", ".h5", "as the HDF5 dataset /values"},
     {std::nullopt, "hdf5", ".hdf5", "as the HDF5 dataset /values"}}};

// Among the formats whose names are in `allowed`, of which the first is the default.
ExportFormat choose_among(const std::vector<std::string_view>& allowed, const std::optional<std::string>& name,
                          const std::optional<Path>& file) {
  const bool by_extension = file && !name;
  const std::string given = by_extension ? file->extension().string() : name.value_or(std::string(allowed.front()));
  const auto* found =
      std::ranges::find(kFormats, lower_case(given), by_extension ? &ExportFormat::extension : &ExportFormat::name);
  if (found != kFormats.end() && std::ranges::count(allowed, found->stream ? found->name : "h5") > 0) return *found;
  const std::string choices =
      fmt::format("{} or {}", fmt::join(allowed.begin(), allowed.end() - 1, ", "), allowed.back());
  if (found != kFormats.end() && found->stream) {
    throw InputError("only values can be written as " + std::string(found->name) + "; choose " + choices);
  }
  if (!by_extension) throw InputError(setting_text("format") + ' ' + quoted(given) + ": choose " + choices);
  throw InputError("the extension of " + shown(*file) + " names none of " + choices + "; add " +
                   setting_text("format"));
}

}  // namespace

Table parse_table(std::string_view name) {
  const auto* found = std::ranges::find(kTableNames, name);
  if (found == kTableNames.end()) {
    throw InputError("there is no table " + quoted(name) +
                     "; choose values, records, zeros, rare, exceptions or histogram");
  }
  return static_cast<Table>(found - kTableNames.begin());
}

std::string name_of(Table table) { return std::string(kTableNames.at(static_cast<std::size_t>(table))); }

Terms parse_terms(Table table, const std::optional<std::string>& name) {
  if (!name || (table == Table::kZeros && name == "heaps"))
    return table == Table::kZeros ? Terms::kHeaps : Terms::kPairs;
  if (table == Table::kValues || table == Table::kHistogram || table == Table::kZeros) {
    throw InputError(setting_text("terms") + " is for records, rare and exceptions, not for " + name_of(table));
  }
  if (name == "heaps" || name == "values") return name == "heaps" ? Terms::kHeaps : Terms::kValues;
  throw InputError(setting_text("terms") + ' ' + quoted(*name) + ": choose heaps or values");
}

ExportFormat choose_format(Table table, const std::optional<std::string>& name, const std::optional<Path>& file) {
  if (table != Table::kValues) return choose_among({"csv", "json", "bfile"}, name, file);
  return choose_among({"list", "bfile", "csv", "json", "u32", "npy", "h5"}, name, file);
}

std::optional<ExportFormat> format_of_extension(const Path& file) {
  const auto* found = std::ranges::find(kFormats, lower_case(file.extension().string()), &ExportFormat::extension);
  return found == kFormats.end() ? std::nullopt : std::optional(*found);
}

ValueFormat choose_stream_format(const std::optional<std::string>& name, const std::optional<Path>& file) {
  return choose_among({"list", "bfile", "csv", "json", "u32", "npy"}, name, file).stream.value();
}

}  // namespace grundy
