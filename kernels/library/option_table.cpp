#include "kernels/library/option_table.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace grundy {

std::optional<Value> value_by_options(const OptionTable& options, std::span<const Value> earlier) {
  // A byte store could alias the table's fields, and force them to be loaded again.
  const auto [cells, rows, columns, row_stride, column_stride] = options;

  // The mex is at most the number of options, so one last place takes all larger values.
  std::vector<std::uint8_t> reached(rows + 2);
  for (std::ptrdiff_t row = 0; row < rows; ++row) {
    Value sum = 0;
    for (std::ptrdiff_t column = 0; column < columns; ++column) {
      Heap left = 0;
      std::memcpy(&left, cells + row * row_stride + column * column_stride, sizeof left);
      if (left < 0 || left >= std::ssize(earlier)) return std::nullopt;
      sum ^= earlier[left];
    }
    reached[std::min<std::ptrdiff_t>(sum, rows + 1)] = 1;
  }
  return static_cast<Value>(std::ranges::find(reached, 0) - reached.begin());
}

}  // namespace grundy
