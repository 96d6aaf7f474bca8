// Numbers as people write them. Each parser throws InputError, whose message starts with `what`, such as "--to".
#pragma once

#include <cstdint>
#include <string_view>

#include "grundy/types.h"

namespace grundy {

// An exact integer expression from 0 to kMaxHeap: 1_000_000, 1,000,000, 2.5e9, 2^35-1, 3*(2^20+1).
Heap parse_count(std::string_view text, std::string_view what);

// In seconds, from 0 to a century. Units are required: 200ms, 0.2s, 5m, 12h, 2d, 1h30m.
double parse_duration(std::string_view text, std::string_view what);

// In bytes, at least 1. A unit is required, and counts in powers of 1,024: 512K, 600M, 1.5G, 4GiB, 1T.
std::uint64_t parse_size(std::string_view text, std::string_view what);

}  // namespace grundy
