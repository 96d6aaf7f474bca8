// Every heap up to kMaxHeap, by a proved period.
// Memory: one period if it has at most 2^22 heaps. A longer one is read from the base each time.
#pragma once

#include <vector>

#include "kernels/sequence/value_source.h"

namespace grundy {

class PeriodicSource : public ValueSource {
 public:
  // `base` must outlive this, and hold the heaps below preperiod + period.
  PeriodicSource(ValueSource& base, Heap period, Heap preperiod);

  void read(Heap first, std::span<Value> values) override;

  // How many heaps differ from the period carried backwards. Reads every heap below the preperiod.
  Heap count_exceptions();

 private:
  void read_cycle(Heap first, std::span<Value> values);

  ValueSource& base_;
  Heap period_;
  Heap preperiod_;
  std::vector<Value> cycle_;  // whole periods from the preperiod on
};

}  // namespace grundy
