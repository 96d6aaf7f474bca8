// Compares a run with a file.
#pragma once

#include "workflow/publish/table_comparison.h"

namespace grundy {

struct FileToCompare {
  Path path;
  std::optional<Table> table;  // if not given, values; and a file that fits another reading is then refused
  Terms terms = Terms::kPairs;
  std::int64_t skipped_lines = 0;
  bool digits = false;
  std::optional<Heap> shift;  // is added to the heaps that the file states; at most kMaxShift either way
};

// `from` is the heap of a plain list's first value, and must then be given; an array starts at heap 0 without it. Other
// files are compared from it on.
// The heaps may come in any order, and values take flat memory. Throws InputError, also if nothing is shared.
Comparison compare_file(RunReader& run, const FileToCompare& file, Bounds bounds);

}  // namespace grundy
