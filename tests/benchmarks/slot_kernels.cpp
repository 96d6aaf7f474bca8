// The loops over the head and over slots, on random indices within L2. The argument is the groups or the slots.
#include <random>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/slots/index_window.h"
#include "kernels/mex/slots/slot_tables.h"
#include "tests/benchmarks/registry.h"

namespace grundy {
namespace {

constexpr Heap kTerms = 1920;
constexpr Heap kReach = 16 * kTerms;

template <class Term>
struct RandomTerms {
  explicit RandomTerms(Value indices) {
    std::mt19937 random(1);
    std::vector<ShortValue> values(kReach + kSlotHeaps);
    for (ShortValue& value : values) value = random() % indices * 2 + 1;
    window.cover({values.data()}, 0, std::ssize(values), std::ssize(values));
    for (Heap i = 0; i < kTerms; ++i) terms.emplace_back(16 * i + random() % 16, random() % indices);
  }

  IndexWindow window{Mask{1, std::nullopt}, 1};
  std::vector<Term> terms;
};

void head(benchmark::State& state, bool scatters, bool narrow) {
  const Heap count = state.range(0);
  const RandomTerms<HeadTerm> given(8 * count);
  const IndexBytes block = given.window.at(kReach);
  std::vector<Group> groups(count);
  while (state.KeepRunning()) {
    scatters ? scatter_marks(given.terms, block, groups) : mark_rows(given.terms, block, groups, narrow);
  }
  count_cycles(state, kTerms * kSlotHeaps, cost::head_term(count, slot_lanes()));
}
BENCHMARK_CAPTURE(head, narrow_rows, false, true)->Arg(10)->Arg(24);
BENCHMARK_CAPTURE(head, rows, false, false)->Arg(24)->Arg(60)->Arg(120);
BENCHMARK_CAPTURE(head, scatter, true, false)->Arg(60)->Arg(120)->Arg(400);

// Empty slots cost as much as any.
void stage(benchmark::State& state, bool tables, bool narrow) {
  const Value indices = narrow ? 128 : 2048;
  const RandomTerms<SlotTerm> given(indices);
  const IndexBytes block = given.window.at(kReach);
  const Heap count = state.range(0);
  std::vector<Slot> slots(count);
  while (state.KeepRunning()) {
    tables ? look_up_slots(given.terms, block, slots, indices) : mark_slots(given.terms, block, slots, narrow);
  }
  count_cycles(
      state, kTerms * kSlotHeaps,
      tables ? cost::slot_tables(kTerms, count, slot_lanes()) / kTerms : cost::slot_term(count, slot_lanes(), narrow));
}
BENCHMARK_CAPTURE(stage, narrow_slots, false, true)->Arg(3)->Arg(8);
BENCHMARK_CAPTURE(stage, slots, false, false)->Arg(3)->Arg(8)->Arg(32);
BENCHMARK_CAPTURE(stage, tables, true, false)->Arg(8)->Arg(32);

}  // namespace
}  // namespace grundy
