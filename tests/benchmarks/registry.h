// The benchmarks' names, which are GAME/WHAT.
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

namespace grundy {

inline auto* add_benchmark(const std::string& code, const std::string& what,
                           const std::function<void(benchmark::State&)>& run) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it
  return benchmark::RegisterBenchmark((code + "/" + what).c_str(), run)->Unit(benchmark::kMillisecond);
}

// `serial_share` and `nodes`.
void add_serial_shares();

}  // namespace grundy
