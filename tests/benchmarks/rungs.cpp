// Each rung of the ladder on one thread. Every benchmark computes again the last heaps of a known history.
#include <benchmark/benchmark.h>

#include <chrono>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/propose/plane_proposer.h"
#include "kernels/mex/scan/block_scanner.h"
#include "kernels/mex/space/definition.h"
#include "kernels/sequence/pipeline.h"
#include "kernels/sequence/sequence.h"
#include "tests/benchmarks/steady_state.h"

namespace grundy {
namespace {

constexpr Heap kSparseSize = Heap{1} << 24;
constexpr Heap kWideSize = Heap{1} << 17;
constexpr Heap kPlaneRun = Heap{1} << 21;
constexpr Heap kScalarRun = Heap{1} << 10;

void count_heaps(benchmark::State& state, Heap each_time) {
  state.counters["per_heap"] = {static_cast<double>(each_time),
                                benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

// Puts what the cost model says of one unit of the work beside the cycles that it took, at the nominal clock rate.
void count_cycles(benchmark::State& state, double units_each_time, double model) {
  state.counters["cycles"] = {units_each_time / benchmark::CPUInfo::Get().cycles_per_second,
                              benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  state.counters["model"] = model;
}

std::unique_ptr<Proposer> proposer_for(const SteadyState& game) {
  std::unique_ptr<Proposer> proposer = make_proposer(game.rules, game.rare, 1);
  proposer->adapt(std::span(game.values).last(game.size() / 2), true);
  return proposer;
}

Witnesser witnesser_for(SteadyState& game, Heap first) {
  return {game.rules, game.rare.mask, game.view(), first, first, Witnesser::sample_for(first), 1};
}

void definition(benchmark::State& state, SteadyState& game) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(next_by_definition(game.rules, game.values));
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

template <bool kByRare>
void scan(benchmark::State& state, SteadyState& game) {
  BlockScanner scanner(game.rules);
  Crew crew;
  const Heap first = game.size() - kScalarRun;
  while (state.KeepRunning()) {
    for (Heap heap = first; heap < game.size();) {
      heap = scanner.prove_block(game.values.data(), heap, game.size(), game.largest, kByRare ? &game.rare : nullptr,
                                 crew);
    }
  }
  count_heaps(state, kScalarRun);
  count_cycles(state, kScalarRun,
               kByRare ? cost::scan_by_rare(game.rare.count(), game.largest) : cost::scan(first, game.largest));
}

template <bool kWitness>
void planes(benchmark::State& state, SteadyState& game) {
  const Batch batch{game.view(), {game.size() - kPlaneRun, game.size()}, game.largest};
  const std::unique_ptr<Proposer> proposer = proposer_for(game);
  const Witnesser witnesser = witnesser_for(game, batch.heaps.first);
  while (state.KeepRunning()) {
    state.PauseTiming();
    proposer->start(batch.history, batch.heaps.first, batch.largest);
    JobQueue none;
    state.ResumeTiming();
    if (!kWitness) {
      propose_batch(batch, *proposer);
    } else if (prove_batch(batch, *proposer, witnesser, Witnesser::kLongestSection, none).proved_end != game.size()) {
      state.SkipWithError("a rare heap lies in the range");
    }
  }
  count_heaps(state, kPlaneRun);
  count_cycles(state, kPlaneRun, proposer->cost().heap + (kWitness ? cost::witnessing(game.largest) : 0));
}

void witnessing(benchmark::State& state, SteadyState& game) {
  const Witnesser witnesser = witnesser_for(game, game.size() - kPlaneRun);
  const std::atomic<Heap> none = game.size();
  while (state.KeepRunning()) {
    for (Heap from = game.size() - kPlaneRun; from < game.size(); from += Witnesser::kLongestSection) {
      witnesser.witness(game.view(), from, from + Witnesser::kLongestSection, none);
    }
  }
  count_cycles(state, kPlaneRun, cost::witnessing(game.largest));
}

void restart(benchmark::State& state, SteadyState& game) {
  const std::unique_ptr<Proposer> proposer = proposer_for(game);
  while (state.KeepRunning()) {
    proposer->take_rare_heap();
    proposer->start(game.view(), game.size() - kPlaneRun, game.largest);
  }
  count_cycles(state, 1, proposer->cost().rare_heap);
}

void pivots(benchmark::State& state, SteadyState& game) {
  Heap model = 0;
  while (state.KeepRunning()) model = witnesser_for(game, game.size()).choice_cycles();
  count_cycles(state, 1, static_cast<double>(model));
}

// For a value that no split has.
void deep_search(benchmark::State& state, SteadyState& game) {
  const Heap heap = kPlaneRun;
  const Value absent = std::bit_ceil(game.largest + 1);
  while (state.KeepRunning()) benchmark::DoNotOptimize(find_witness(game.rules, game.view(), heap, absent, 1, heap));
  count_cycles(state, heap / 2.0 * std::ssize(game.rules.leave_two), cost::kDeepSplit);
}

// With the layout for 64 threads: the part of the work that only the proposing thread can do.
void serial_share(benchmark::State& state, SteadyState& game) {
  using Clock = std::chrono::steady_clock;
  const Heap first = game.size() - kPlaneRun;
  const PlanePlan plan = plan_planes(game.rules, game.rare, std::span(game.values).last(game.size() / 2), 64);
  const Witnesser witnesser = witnesser_for(game, first);
  const std::atomic<Heap> none = game.size();
  Clock::duration serial{};
  Clock::duration shared{};
  const auto time = [](Clock::duration& sum, const auto& work) {
    const Clock::time_point start = Clock::now();
    work();
    sum += Clock::now() - start;
  };
  while (state.KeepRunning()) {
    PlaneProposer proposer(game.rules, game.rare, plan, game.view(), first, game.largest);
    for (Heap section = first; section < game.size(); section += Witnesser::kLongestSection) {
      const Heap end = section + Witnesser::kLongestSection;
      while (proposer.proposed_end() < end) {
        time(plan.lookahead > 0 ? shared : serial, [&] {
          for (int task = 0; task < plan.tasks; ++task) proposer.mark_far(game.view(), proposer.blocks_done(), task);
        });
        time(serial, [&] { proposer.propose_block(game.view()); });
      }
      time(shared, [&] { witnesser.witness(game.view(), section, end, none); });
    }
  }
  count_heaps(state, kPlaneRun);
  state.counters["serial_share"] = std::chrono::duration<double>(serial) / (serial + shared);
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

void add(const std::string& rung, void (*run)(benchmark::State&, SteadyState&), const std::string& code, Heap size) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it
  benchmark::RegisterBenchmark((code + "/" + rung).c_str(), [=](benchmark::State& state) {
    run(state, steady_state(code, size));
  })->Unit(benchmark::kMillisecond);
}

}  // namespace
}  // namespace grundy

int main(int argc, char** argv) {
  using namespace grundy;
  for (const char* code : {"grundy", "0.6", "0.161", "0.167", "0.106"}) {
    add("definition", definition, code, kSparseSize);
    add("sparse_space", sparse_space, code, kSparseSize);
    add("planes", planes<true>, code, kSparseSize);
    add("proposing", planes<false>, code, kSparseSize);
    add("witnessing", witnessing, code, kSparseSize);
    add("restart", restart, code, kSparseSize);
    add("pivots", pivots, code, kSparseSize);
    add("deep_search", deep_search, code, kSparseSize);
    add("scan_by_rare", scan<true>, code, kSparseSize);
    add("serial_share", serial_share, code, kSparseSize);
  }
  for (const char* code : {"0.007", "0.06"}) {
    add("definition", definition, code, kWideSize);
    add("scan", scan<false>, code, kWideSize);
  }
  for (const auto& [code, size] : {std::pair<std::string, Heap>("grundy", kSparseSize),
                                   {"0.106", 16 * kSparseSize},
                                   {"0.007", kWideSize},
                                   {"0.06", kWideSize},
                                   {"nim", kSparseSize},
                                   {"0.F7", 20'000}}) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it
    benchmark::RegisterBenchmark((code + "/spot_checks").c_str(), spot_checks, code, size)
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
}
