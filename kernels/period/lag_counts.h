// Counts how often a sequence agrees with itself, at every lag.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "grundy/types.h"

namespace grundy {

// For each lag from 0 to `longest`, which must be below the length, the number of i with items[i] == items[i + lag].
// It is twice as fast if every item fits a byte.
std::vector<std::uint32_t> count_equal_pairs(std::span<const std::uint16_t> items, Heap longest);

}  // namespace grundy
