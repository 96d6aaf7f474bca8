// A game's history well past its start-up, for benchmarks to go on from.
#pragma once

#include <map>
#include <string>

#include "kernels/mex/space/sparse_space.h"
#include "kernels/sequence/sequence.h"

namespace grundy {

struct SteadyState {
  OctalRules rules;
  std::vector<ShortValue> values;
  RareList rare;
  Value largest = 0;

  Heap size() const { return std::ssize(values); }
  HistoryView view() { return {values.data()}; }
};

// Computed once for each game.
inline SteadyState& steady_state(const std::string& code, Heap size) {
  static std::map<std::string, SteadyState> states;
  SteadyState& state = states[code];
  if (state.size() == size) return state;
  const Game game = Game::parse(code);
  Sequence sequence(game);
  sequence.extend_to(size);
  std::vector<Value> values(size);
  sequence.read(0, values);
  state = {as_octal(game).value(), {values.begin(), values.end()}, {}, sequence.state().largest};
  state.rare = find_sparse_space(state.rules, state.values).value_or(RareList{});
  return state;
}

}  // namespace grundy
