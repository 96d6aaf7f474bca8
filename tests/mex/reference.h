// Values from the lower rungs, for testing the higher ones.
#pragma once

#include <string_view>

#include "kernels/mex/space/definition.h"
#include "kernels/mex/space/sparse_space.h"
#include "kernels/support/simd_target.h"

namespace grundy {

inline OctalRules rules_of(std::string_view code) { return as_octal(Game::parse(code)).value(); }

// G(0)..G(last).
inline std::vector<Value> values_by_definition(const OctalRules& rules, Heap last) {
  std::vector<ShortValue> values;
  while (std::ssize(values) <= last) values.push_back(next_by_definition(rules, values));
  return {values.begin(), values.end()};
}

struct SparseRun {
  std::vector<ShortValue> values;
  RareList rare;
  Value largest = 0;
};

// G(0)..G(size-1) by the scalar sparse-space method. Any mask gives the right values; a good one only saves time.
inline SparseRun sparse_run(const OctalRules& rules, Heap size) {
  SparseRun run{std::vector<ShortValue>(size), {Mask{~Value{0}, std::nullopt}, {}, {}}, 0};
  SparseMex mex(rules, run.rare);
  for (Heap heap = 1; heap < size; ++heap) {
    if (heap >= 64 && std::has_single_bit<std::uint64_t>(heap)) {
      if (auto best = find_sparse_space(rules, {run.values.data(), static_cast<std::size_t>(heap)})) run.rare = *best;
    }
    const Value value = mex.prove({run.values.data()}, heap, std::bit_ceil(run.largest + 1));
    run.values[heap] = static_cast<ShortValue>(value);
    run.largest = std::max(run.largest, value);
    run.rare.note(heap, value);
  }
  return run;
}

// Calls `check` once under each vector target of this machine, with the target's name.
template <class Check>
void on_every_target(Check&& check) {
  for (const std::string& target : simd_targets()) {
    choose_simd_target(target);
    check(target);
  }
  choose_simd_target("auto");
}

}  // namespace grundy
