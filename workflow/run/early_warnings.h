// The warnings of a job that will take very long or outgrow its memory. Each comes once.
#pragma once

#include "kernels/sequence/forecast/forecast.h"
#include "kernels/support/messages.h"

namespace grundy {

class EarlyWarnings {
 public:
  EarlyWarnings(Heap to, std::uint64_t memory_cap) : to_(to), memory_cap_(static_cast<double>(memory_cap)) {}

  void consider(const Forecast& forecast, const Notice& notice);

  // For a sequence that is no run, and so has no forecasts: call it after each batch. It returns any new forecast.
  std::optional<Forecast> watch(const Sequence& sequence, const Settings& settings, const Notice& notice);

 private:
  Heap to_;
  double memory_cap_;
  bool told_time_ = false;
  bool told_memory_ = false;
  std::optional<Forecaster> forecaster_;
};

}  // namespace grundy
