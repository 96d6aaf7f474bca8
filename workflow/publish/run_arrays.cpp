#include "workflow/publish/run_arrays.h"

#include <algorithm>

#include "kernels/support/messages.h"
#include "workflow/publish/run_search.h"
#include "workflow/publish/scattered_reads.h"

namespace grundy {
namespace {

std::span<const std::byte> bytes_of(const auto& number) { return std::as_bytes(std::span(&number, 1)); }

// What recurs comes at least once in two periods. So a hopeless range is refused before it has filled the memory.
double least_recurrences(const RunReader& run, Range heaps) {
  const Heap periods = overlap(heaps, {run.statistics().size, heaps.end}).size() / run.summary().proof.value().period;
  return static_cast<double>(periods) / 2;
}

}  // namespace

PackedArray::PackedArray(std::uint64_t memory_cap) : memory_cap_(memory_cap) { storage_.reallocate(1); }

void PackedArray::require_room(double bytes) const {
  if (memory_cap_ == 0 || bytes <= static_cast<double>(memory_cap_)) return;
  throw MemoryError("the array would pass the " + with_commas(static_cast<Heap>(memory_cap_)) +
                        " bytes that memory holds; take the heaps in parts",
                    0);
}

void PackedArray::append(std::span<const std::byte> added) {
  const std::ptrdiff_t size = size_ + std::ssize(added);
  if (size > storage_.capacity()) {
    require_room(static_cast<double>(size));
    storage_.reallocate(size + size / 8);
  }
  std::ranges::copy(added, storage_.data() + size_);
  size_ = size;
}

PackedArray array_of_rows(RunReader& run, Table table, Range heaps) {
  PackedArray array(run.settings().memory_bytes);
  if (table == Table::kRare && rare_heaps_recur(run.summary()))
    array.require_room(least_recurrences(run, heaps) * (sizeof(Heap) + sizeof(Value)));
  find_rows(run, table, heaps, [&](Heap heap, Value value) {
    array.append(bytes_of(heap));
    array.append(bytes_of(value));
  });
  return array;
}

PackedArray array_of_positions(RunReader& run, Value value, Range heaps) {
  PackedArray array(run.settings().memory_bytes);
  if (recurs(run.summary(), has_value(value))) array.require_room(least_recurrences(run, heaps) * sizeof(Heap));
  find_positions(run, value, heaps, [&](Heap heap, Value) { array.append(bytes_of(heap)); });
  return array;
}

PackedArray array_of_counts(RunReader& run, Range heaps) {
  const std::vector<std::uint64_t> counts = count_values(run, heaps);
  PackedArray array(run.settings().memory_bytes);
  array.append(std::as_bytes(std::span(counts)));
  return array;
}

void read_scattered(RunReader& run, std::span<const Heap> heaps, std::span<Value> values) {
  visit_scattered(run, heaps, [&](std::ptrdiff_t place, Value value) {
    values[place] = value;
    return true;
  });
}

}  // namespace grundy
