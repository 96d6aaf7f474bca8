#pragma once

#include <cstdint>

namespace grundy {

// The number of counters in a heap.
using Heap = std::int64_t;

// A Sprague-Grundy value.
using Value = std::uint32_t;

// The largest heap that any call accepts.
inline constexpr Heap kMaxHeap = Heap{1} << 62;

}  // namespace grundy
