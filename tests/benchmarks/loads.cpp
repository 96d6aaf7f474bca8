// How near the proposer's inner loop comes to what the processor can load.
#include <benchmark/benchmark.h>

#include <random>

#include "kernels/mex/propose/byte_planes.h"
#include "kernels/support/machine.h"

namespace grundy {
namespace {

// One plane within L1, and terms of one index, so that nothing but loads and ORs is left. Real distances are arbitrary;
// aligned ones show the processor's limit.
void loads(benchmark::State& state) {
  constexpr int kTerms = 4096;
  const Heap window = l1_bytes() / 4;
  const Heap alignment = state.range(0);
  std::mt19937 random(1);
  std::vector<Term> terms(kTerms);
  for (Term& term : terms) term.distance = static_cast<Heap>(random() % window) / alignment * alignment;
  const TermTable table(terms, 1);
  AlignedVector<std::uint8_t> plane(window + kPlaneHeaps);
  AlignedVector<std::uint8_t> marks(kPlaneHeaps);
  while (state.KeepRunning()) mark_block(table, {plane.data() + window, 0, 1}, {marks.data(), 0, 1}, 0, 1);
  state.counters["per_load"] = {static_cast<double>(kTerms * kPlaneHeaps) / heaps_per_load(),
                                benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}
BENCHMARK(loads)->ArgName("alignment")->Arg(kLineBytes)->Arg(1);

}  // namespace
}  // namespace grundy
