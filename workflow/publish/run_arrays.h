// What a run holds, as arrays in memory. Nothing but the array itself grows with the range.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/support/growing_array.h"
#include "workflow/publish/formats.h"
#include "workflow/store/run_reader.h"

namespace grundy {

// Numbers side by side, with no padding.
class PackedArray {
 public:
  explicit PackedArray(std::uint64_t memory_cap);

  // These two throw MemoryError past the cap.
  void require_room(double bytes) const;
  void append(std::span<const std::byte> added);

  std::span<std::byte> bytes() const { return {storage_.data(), static_cast<std::size_t>(size_)}; }

 private:
  std::uint64_t memory_cap_;  // 0 for none
  GrowingArray<std::byte> storage_;
  std::ptrdiff_t size_ = 0;
};

// These three give what run_search.h finds, within the memory cap of the run's settings.
PackedArray array_of_rows(RunReader& run, Table table, Range heaps);       // a Heap and a Value for each row
PackedArray array_of_positions(RunReader& run, Value value, Range heaps);  // a Heap for each
PackedArray array_of_counts(RunReader& run, Range heaps);                  // 64 bits for each value

// Fills `values` with those of the heaps, which must not descend.
void read_scattered(RunReader& run, std::span<const Heap> heaps, std::span<Value> values);

}  // namespace grundy
