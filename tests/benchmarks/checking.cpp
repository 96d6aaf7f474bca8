// The full check on one thread, of the last heaps of a known history. Its hints are learnt before the clock starts.
#include "kernels/check/range_checker.h"
#include "kernels/guide/learning_guide.h"
#include "tests/benchmarks/registry.h"
#include "tests/benchmarks/steady_state.h"

namespace grundy {

void add_check(const std::string& code, Heap size, Heap checked) {
  add_benchmark(code, "check", [=](benchmark::State& state) {
    const std::vector<ShortValue>& values = steady_state(code, size).values;
    SourceOf source([&](Heap first, std::span<Value> into) { std::copy_n(&values[first], into.size(), into.begin()); });
    Outline outline{std::vector<ParityCounts>(std::ranges::max(values) + 1), {}, size};
    for (Heap heap = 0; heap < size; ++heap) ++outline.counts[values[heap]][heap % 2];
    RangeChecker checker(Game::parse(code), source, size, outline, {.guide = make_guide(1)});
    checker.check({size - 2 * checked, size - checked});
    for ([[maybe_unused]] const auto turn : state) checker.check({size - checked, size});
    count_heaps(state, checked);
  });
}

}  // namespace grundy
