// What can be exported from a run, and in which formats. docs/publishing.md shows each.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "workflow/publish/value_writer.h"
#include "workflow/system/files.h"

namespace grundy {

enum class Table { kValues, kRecords, kZeros, kRare, kHistogram, kExceptions };

// Throws InputError.
Table parse_table(std::string_view name);
std::string name_of(Table table);

// What a list of heaps gives of each. The OEIS takes one number a term, under consecutive indices.
enum class Terms { kPairs, kHeaps, kValues };

// Throws InputError, also if the table is no list of heaps.
Terms parse_terms(Table table, const std::optional<std::string>& name);

// A format that streams, or else HDF5.
struct ExportFormat {
  std::optional<ValueFormat> stream;
  std::string_view name;
  std::string_view extension;  // with its dot
  const char* layout = "";     // of the values, in words
};

// From the format's name if it is given, else from the file's extension, else the table's default.
// Throws InputError, also if the table has no such format.
ExportFormat choose_format(Table table, const std::optional<std::string>& name, const std::optional<Path>& file);

// The format that the file's extension names, if any.
std::optional<ExportFormat> format_of_extension(const Path& file);

// The format for values that come from no run, which cannot be written as HDF5.
ValueFormat choose_stream_format(const std::optional<std::string>& name, const std::optional<Path>& file);

}  // namespace grundy
