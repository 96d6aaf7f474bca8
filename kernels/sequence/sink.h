// Where proved values go. The work on a block has a parallel part and a short ordered part.
#pragma once

#include <functional>
#include <span>

#include "grundy/types.h"

namespace grundy {

// A block never crosses a multiple of this. It is shorter only where a sequence started or was flushed.
inline constexpr Heap kBlockHeaps = Heap{1} << 16;

struct Block {
  Heap first = 0;
  std::span<const Value> values;  // valid until `prepare` returns
};

class Sink {
 public:
  using Step = std::function<void()>;

  virtual ~Sink() = default;

  // Runs on any thread, for several blocks at once. The steps that it returns, which may be empty, run later:
  // in heap order, on the thread that drives the sequence, and while no `prepare` is running.
  virtual Step prepare(const Block& block) = 0;
};

}  // namespace grundy
