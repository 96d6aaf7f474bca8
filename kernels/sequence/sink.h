// Where proved values go. The work on a chunk has a parallel part and a short ordered part.
#pragma once

#include <functional>
#include <span>

#include "grundy/types.h"

namespace grundy {

// A chunk never crosses a multiple of this. It is shorter only where a sequence started or was flushed.
inline constexpr Heap kChunkHeaps = Heap{1} << 16;

struct Chunk {
  Heap first = 0;
  std::span<const Value> values;  // valid until `prepare` returns
};

class Sink {
 public:
  using Update = std::function<void()>;

  virtual ~Sink() = default;

  // Runs on any thread, for several chunks at once. The updates that it returns, which may be empty, run later:
  // in heap order, on the thread that drives the sequence, and while no `prepare` is running.
  virtual Update prepare(const Chunk& chunk) = 0;
};

}  // namespace grundy
