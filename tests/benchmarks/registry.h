// The benchmarks' names, which are GAME/WHAT.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

#include "grundy/types.h"

namespace grundy {

inline auto* add_benchmark(const std::string& code, const std::string& what,
                           const std::function<void(benchmark::State&)>& run) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it
  return benchmark::RegisterBenchmark((code + "/" + what).c_str(), run)->Unit(benchmark::kMillisecond);
}

inline void count_heaps(benchmark::State& state, Heap each_time) {
  state.counters["per_heap"] = {static_cast<double>(each_time),
                                benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

// Puts what the cost model says of one unit of the work beside the cycles that it took, at the nominal clock rate.
inline void count_cycles(benchmark::State& state, double units_each_time, double model) {
  state.counters["cycles"] = {units_each_time / benchmark::CPUInfo::Get().cycles_per_second,
                              benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  state.counters["model"] = model;
}

// `check`, of the last `checked` heaps below `size`.
void add_check(const std::string& code, Heap size, Heap checked);

// `serial_share` and `nodes`.
void add_serial_shares();

}  // namespace grundy
