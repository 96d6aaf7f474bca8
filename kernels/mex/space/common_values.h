// Turns proposed indices into values.
#pragma once

#include <span>

#include "kernels/mex/space/dense_index.h"
#include "kernels/mex/space/history_view.h"

namespace grundy {

// Gives the heaps from `first` on the common values that have these indices.
void values_of_bytes(const DenseIndex& dense, const std::uint8_t* indices, Heap first, std::span<ShortValue> values);
void values_of_shorts(const DenseIndex& dense, const ShortValue* indices, Heap first, std::span<ShortValue> values);

}  // namespace grundy
