// Each rung of the ladder on one thread. Every benchmark computes again the last heaps of a known history.
#include <benchmark/benchmark.h>

#include <chrono>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/propose/cheapest_proposer.h"
#include "kernels/mex/scan/block_scanner.h"
#include "kernels/mex/space/definition.h"
#include "kernels/mex/witness/pivot_sieve.h"
#include "kernels/sequence/pipeline.h"
#include "kernels/sequence/sequence.h"
#include "tests/benchmarks/registry.h"
#include "tests/benchmarks/steady_state.h"

namespace grundy {
namespace {

constexpr Heap kSparseSize = Heap{1} << 24;
constexpr Heap kHeavySize = Heap{1} << 22;
constexpr Heap kWideSize = Heap{1} << 17;
constexpr Heap kPlaneRun = Heap{1} << 21;
constexpr Heap kSlotRun = Heap{1} << 17;
constexpr Heap kScalarRun = Heap{1} << 10;

// The newest heaps, none of them rare.
Range last_heaps(const SteadyState& game, Rung rung) {
  const Heap wanted = rung == Rung::kPlanes ? kPlaneRun : rung == Rung::kSlots ? kSlotRun : 16 * kScalarRun;
  const Heap end = game.size() - Proposer::kMostOverrun;
  return {std::max(end - wanted, history_needed(game.rules, game.rare.last()) + 1), end};
}

Shape shape_of(const SteadyState& game, Rung rung) {
  return {.recent = std::span(game.values).last(game.size() / 2), .forced = rung};
}

std::unique_ptr<Proposer> proposer_for(const SteadyState& game, Rung rung) {
  std::unique_ptr<Proposer> proposer = make_proposer(game.rules, game.rare, 1);
  proposer->adapt(shape_of(game, rung));
  return proposer;
}

std::unique_ptr<Witnesser> witnesser_for(SteadyState& game, Rung rung) {
  const Heap first = last_heaps(game, rung).first;
  auto witnesser = std::make_unique<Witnesser>(game.rules, game.rare.mask, 1);
  witnesser->adapt(shape_of(game, rung), first);
  witnesser->start(game.view(), first, first);
  return witnesser;
}

void definition(benchmark::State& state, SteadyState& game) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(next_by_definition(game.rules, game.values));
  count_heaps(state, 1);
}

// The definition as one would write it for speed, without vectors: a byte is stored for each split.
void marking(benchmark::State& state, SteadyState& game) {
  std::vector<std::uint8_t> seen(2 * std::bit_ceil(game.largest + 1));
  std::uint8_t* const marks = seen.data();
  const ShortValue* const values = game.values.data();
  while (state.KeepRunning()) {
    std::ranges::fill(seen, 0);
    for (const Heap removed : game.rules.leave_two) {
      const Heap rest = game.size() - removed;
#pragma GCC unroll 4
      for (Heap part = 1; part <= rest / 2; ++part) marks[values[part] ^ values[rest - part]] = 1;
    }
    benchmark::DoNotOptimize(std::ranges::find(seen, 0));
  }
  count_heaps(state, 1);
}

void sparse_space(benchmark::State& state, SteadyState& game) {
  SparseMex mex(game.rules, game.rare);
  const Value bound = std::bit_ceil(game.largest + 1);
  while (state.KeepRunning()) {
    for (Heap heap = game.size() - 16 * kScalarRun; heap < game.size(); ++heap) {
      benchmark::DoNotOptimize(mex.prove(game.view(), heap, bound));
    }
  }
  count_heaps(state, 16 * kScalarRun);
}

void scan(benchmark::State& state, SteadyState& game) {
  BlockScanner scanner(game.rules);
  const Heap first = game.size() - 8 * kScalarRun;
  while (state.KeepRunning()) {
    for (Heap heap = first; heap < game.size();) {
      heap = scanner.prove_block(game.values.data(), heap, game.size(), game.largest, {});
    }
  }
  count_heaps(state, 8 * kScalarRun);
  count_cycles(state, 8 * kScalarRun, cost::scan(first, std::ssize(game.rules.leave_two), game.largest));
}

// In batches, between which the kernels learn.
template <Rung kRung, bool kWitness>
void proposing(benchmark::State& state, SteadyState& game) {
  const Range heaps = last_heaps(game, kRung);
  const std::unique_ptr<Proposer> proposer = proposer_for(game, kRung);
  const std::unique_ptr<Witnesser> witnesser = witnesser_for(game, kRung);
  const Heap each = kRung == Rung::kPlanes ? kPlaneRun : kSlotRun / 4;
  JobQueue none;
  while (state.KeepRunning()) {
    state.PauseTiming();
    proposer->withdraw();
    proposer->start(game.view(), heaps, game.largest);
    state.ResumeTiming();
    for (Heap first = heaps.first; first < heaps.end; first += each) {
      const Batch batch{game.view(), {first, std::min(first + each, heaps.end)}, game.largest};
      if (!kWitness) {
        propose_batch(batch, *proposer);
      } else if (prove_batch(batch, *proposer, *witnesser, Sieve::kLongestSection, none).proved_end !=
                 batch.heaps.end) {
        state.SkipWithError("a proposal was refused");
      }
    }
  }
  count_heaps(state, heaps.size());
  count_cycles(state, heaps.size(), proposer->cost().heap + (kWitness ? witnesser->cost().heap : 0));
}

template <Rung kRung>
void witnessing(benchmark::State& state, SteadyState& game) {
  const Range heaps = last_heaps(game, kRung);
  const std::unique_ptr<Witnesser> witnesser = witnesser_for(game, kRung);
  const std::atomic<Heap> none = game.size();
  while (state.KeepRunning()) {
    for (Heap from = heaps.first; from < heaps.end; from += Sieve::kLongestSection) {
      witnesser->witness(game.view(), {from, std::min(from + Sieve::kLongestSection, heaps.end)}, none);
    }
  }
  count_heaps(state, heaps.size());
  count_cycles(state, heaps.size(), witnesser->cost().heap);
}

void restart(benchmark::State& state, SteadyState& game) {
  const std::unique_ptr<Proposer> proposer = proposer_for(game, Rung::kPlanes);
  while (state.KeepRunning()) {
    proposer->take_rare_heap();
    proposer->start(game.view(), last_heaps(game, Rung::kPlanes), game.largest);
  }
  count_cycles(state, 1, proposer->cost().rare_heap);
}

void pivots(benchmark::State& state, SteadyState& game) {
  const Heap size = game.size();
  Heap model = 0;
  while (state.KeepRunning()) {
    model = PivotSieve(game.rules, game.rare.mask, game.view(), size, size / 4, PivotSieve::sample_for(size), 1)
                .choice_cycles();
  }
  count_cycles(state, 1, static_cast<double>(model));
}

// For a value that no split has.
void deep_search(benchmark::State& state, SteadyState& game) {
  const Heap heap = kPlaneRun;
  const Value absent = std::bit_ceil(game.largest + 1);
  while (state.KeepRunning()) benchmark::DoNotOptimize(find_witness(game.rules, game.view(), heap, absent, 1, heap));
  count_cycles(state, heap / 2.0 * std::ssize(game.rules.leave_two), cost::kDeepSplit);
}

// The whole engine from heap 0, and the share of its time that goes on checking itself.
void spot_checks(benchmark::State& state, const std::string& code, Heap size) {
  double seconds = 0;
  const auto start = std::chrono::steady_clock::now();
  while (state.KeepRunning()) {
    Sequence sequence(Game::parse(code));
    sequence.extend_to(size);
    seconds += sequence.counts().spot_check_seconds;
    state.counters["checked"] = static_cast<double>(sequence.counts().spot_checks);
  }
  state.counters["share"] = seconds / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void three_parts(benchmark::State& state) {
  while (state.KeepRunning()) Sequence(Game::parse("0.7F")).extend_to(state.range(0));
}

void add(const std::string& rung, void (*run)(benchmark::State&, SteadyState&), const std::string& code, Heap size) {
  add_benchmark(code, rung, [=](benchmark::State& state) { run(state, steady_state(code, size)); });
}

void add_halves(const std::string& code, Heap size) {
  add("proposing/slots", proposing<Rung::kSlots, false>, code, size);
  add("proposing/scalar", proposing<Rung::kScalar, false>, code, size);
  add("witnessing/pivots", witnessing<Rung::kPlanes>, code, size);
  add("witnessing/stencils", witnessing<Rung::kSlots>, code, size);
}

}  // namespace
}  // namespace grundy

int main(int argc, char** argv) {
  using namespace grundy;
  for (const char* code : {"grundy", "0.6", "0.161", "0.167", "0.106"}) {
    add("definition", definition, code, kSparseSize);
    add("sparse_space", sparse_space, code, kSparseSize);
    add("slots", proposing<Rung::kSlots, true>, code, kSparseSize);
    add("pivots", pivots, code, kSparseSize);
    add("deep_search", deep_search, code, kSparseSize);
    add_halves(code, kSparseSize);
    add_check(code, kSparseSize, kPlaneRun);
  }
  for (const char* code : {"0.161", "0.167", "0.106"}) {
    add("planes", proposing<Rung::kPlanes, true>, code, kSparseSize);
    add("proposing/planes", proposing<Rung::kPlanes, false>, code, kSparseSize);
    add("restart", restart, code, kSparseSize);
  }
  for (const char* code : {"0.143", "0.146", "0.264", "0.564"}) {
    add("sparse_space", sparse_space, code, kHeavySize);
    add("slots", proposing<Rung::kSlots, true>, code, kHeavySize);
    add_halves(code, kHeavySize);
    add_check(code, kHeavySize, kSlotRun);
  }
  for (const char* code : {"0.004", "0.007", "0.06"}) {
    add("definition", definition, code, kWideSize);
    add("marking", marking, code, kWideSize);
    add("scan", scan, code, kWideSize);
    add_check(code, kWideSize, 16 * kScalarRun);
  }
  for (const auto& [code, size] : {std::pair<std::string, Heap>("grundy", kSparseSize),
                                   {"0.106", 16 * kSparseSize},
                                   {"0.007", kWideSize},
                                   {"0.06", kWideSize},
                                   {"nim", kSparseSize},
                                   {"0.F7", 20'000}}) {
    add_benchmark(code, "spot_checks",
                  [game = code, end = size](benchmark::State& state) { spot_checks(state, game, end); });
  }
  add_benchmark("0.7F", "three_parts", three_parts)->Arg(8000)->Arg(16'000)->Arg(32'000);
  add_serial_shares();
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
}
