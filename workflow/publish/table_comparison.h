// Compares the entries of a file with a table of a run: its histogram, or a list of heaps.
#pragma once

#include <optional>
#include <vector>

#include "workflow/publish/formats.h"
#include "workflow/store/run_reader.h"
#include "workflow/text/listing.h"

namespace grundy {

struct Difference {
  Heap at = 0;                         // a heap; in a histogram, a value
  std::uint64_t number = 0;            // the run's value there, or its count
  std::optional<std::uint64_t> other;  // nothing if the other side states none
  std::int64_t line = 0;               // 0 in a run, and where the file leaves the row out
  bool surplus = false;                // the file goes on after `at`, the table's last heap
  bool in_table = true;                // false for a heap that only the file lists
  bool could_be_text = false;          // the line may be a title or a note
};

struct Comparison {
  // How many entries of the other side lie within the bounds and the run, and the heaps that they cover.
  std::int64_t shared = 0;
  Heap first_heap = kMaxHeap;
  Heap last_heap = -1;

  std::int64_t unchecked = 0;            // entries that lie past the end of the run
  std::optional<Difference> difference;  // the least
  std::int64_t before_start = 0;         // entries that the shift takes below heap 0
  Heap fitting_shift = 0;                // after a difference: a small shift under which the first entries agree, or 0

  Heap by_signature = 0;  // of the shared heaps, those that were not compared one by one

  // Without a `difference`: some of these heaps differ, by their signatures, but it cannot be said which.
  std::optional<Range> differing = {};
  std::optional<bool> run_recomputes = {};  // then whether the run's signature is that of the heaps as they recompute

  bool equal() const { return !difference && !differing; }
};

// So that no sum of a heap and a shift overflows.
inline constexpr Heap kMaxShift = kMaxHeap / 2;

// A histogram covers the whole run, and a list its own first heap to its last, unless the bounds say otherwise. Within
// that, a row that the file leaves out is a difference. `shift` is added to each listed heap.
// Throws InputError for a row that is there twice.
Comparison compare_table(RunReader& run, Table table, Terms terms, std::vector<Entry> entries, Bounds bounds,
                         Heap shift = 0);

}  // namespace grundy
