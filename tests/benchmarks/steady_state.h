// A game's history well past its start-up, for benchmarks to go on from.
#pragma once

#include <omp.h>

#include <map>
#include <string>

#include "grundy/run.h"
#include "kernels/mex/space/sparse_space.h"

namespace grundy {

struct SteadyState {
  OctalRules rules;
  std::vector<ShortValue> values;
  RareList rare;
  Value largest = 0;

  Heap size() const { return std::ssize(values); }
  HistoryView view() { return {values.data()}; }
};

// Computed once for each game, and kept as a run in the build folder.
inline SteadyState& steady_state(const std::string& code, Heap size) {
  static std::map<std::string, SteadyState> states;
  SteadyState& state = states[code];
  if (state.size() == size) return state;
  const Game game = Game::parse(code);
  RunOptions options;
  options.compute.threads = omp_get_num_procs();
  std::vector<Value> values(size);
  run_game(game, size - 1, std::filesystem::path(GRUNDY_BENCHMARK_RUNS) / code, options).read(0, values);
  state = {as_octal(game).value(), {values.begin(), values.end()}, {}, std::ranges::max(values)};
  state.rare = find_sparse_space(state.rules, state.values).value_or(RareList{});
  return state;
}

}  // namespace grundy
