// The value of a heap whose options a user's rule has listed as a table of heaps.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "grundy/types.h"

namespace grundy {

// Has a row for each option, and a column for each heap that it leaves. A cell is a Heap, at any alignment.
struct OptionTable {
  const std::byte* cells = nullptr;
  std::ptrdiff_t rows = 0;
  std::ptrdiff_t columns = 0;
  std::ptrdiff_t row_stride = 0;  // both strides are in bytes
  std::ptrdiff_t column_stride = 0;
};

// Of the heap that follows `earlier`. Nothing if a cell is not one of the earlier heaps.
std::optional<Value> value_by_options(const OptionTable& options, std::span<const Value> earlier);

}  // namespace grundy
