// What proved heaps must pass before a sink takes them in.
#pragma once

#include <functional>

#include "kernels/support/ranges.h"

namespace grundy {

class Gate {
 public:
  virtual ~Gate() = default;

  // The most heaps that it can take at once, without holding up a stop.
  virtual Heap longest_batch() const = 0;

  // Throws unless the heaps pass. Meanwhile it calls `proving` on this thread, and does not read the sequence.
  // After any exception but WrongValue, the same heaps may come again.
  virtual void pass(Range heaps, const std::function<void()>& proving) = 0;
};

}  // namespace grundy
