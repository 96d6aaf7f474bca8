// Checks a run's summary against its stored values, which may come from a check that reads them anyway.
#pragma once

#include "workflow/store/run_reader.h"

namespace grundy {

class SummaryCheck {
 public:
  explicit SummaryCheck(const Statistics& stated) : stated_(stated) {}

  // Takes in the stored heaps in ascending order. What is wrong with them is told later.
  void add(Heap first, std::span<const Value> values);

  // Reads them all, and returns their signature.
  std::uint32_t read(RunReader& run);

  // Returns a line that says what holds, or throws Refuted.
  std::string conclude();

 private:
  const Statistics& stated_;
  Statistics found_;  // of the stored heaps from 0 on
  Heap count_ = 0;
  bool too_large_ = false;
};

}  // namespace grundy
