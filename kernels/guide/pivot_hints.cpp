#include "kernels/guide/pivot_hints.h"

#include <numeric>

#include "kernels/guide/engine_view.h"
#include "kernels/mex/witness/pivots.h"

namespace grundy {
namespace {

using PivotLists = std::vector<std::vector<MoveHint>>;

constexpr Heap kCountedHeaps = Heap{1} << 16;
constexpr Heap kCoveredHeaps = Heap{1} << 18;

// A move is worth a plane's load if the value that it needs in the other part is at least so frequent.
constexpr double kShareForTerm = 1.0 / 128;
constexpr double kShareForCommonPart = 1.0 / 256;
constexpr std::size_t kFewestTerms = 32;

// How frequent each value is lately. It may be indexed by any xor of two values.
std::vector<double> recent_shares(const Scene& scene) {
  const Range sample{std::max(scene.heaps.end - kCountedHeaps, scene.held.oldest()), scene.heaps.end};
  std::vector<double> shares(2 * scene.largest + 2);
  for (const Short value : std::span(scene.held.at(sample.first), sample.size())) shares[value] += 1.0 / sample.size();
  return shares;
}

// Those that occur.
std::vector<Value> by_falling_share(std::span<const double> shares) {
  std::vector<Value> values(shares.size());
  std::iota(values.begin(), values.end(), 0);
  std::erase_if(values, [&](Value value) { return shares[value] == 0; });
  std::ranges::stable_sort(values, std::greater(), [&](Value value) { return shares[value]; });
  return values;
}

// For the common values. The terms that need the most frequent values come first.
void add_terms(const Scene& scene, Heap depth, std::span<const double> shares, PivotLists& pivots) {
  std::vector<std::vector<MoveHint>> terms(shares.size());  // by value
  for (const Heap removed : scene.rules.leave_one) terms[0].push_back({0, removed});
  for (const auto [part, value] : scene.rare) {
    for (const Heap removed : scene.rules.leave_two) {
      if (part <= depth) terms[value].push_back({part, removed});
    }
  }
  const std::vector<Value> frequent = by_falling_share(shares);
  for (Value option = 0; option < pivots.size(); ++option) {
    if (!scene.needs_rare_part(0, option) && !scene.needs_rare_part(1, option)) continue;
    std::vector<MoveHint>& moves = pivots[option];
    for (const Value other : frequent) {
      if (shares[other] < kShareForTerm && moves.size() >= kFewestTerms) break;
      moves.insert(moves.end(), terms[option ^ other].begin(), terms[option ^ other].end());
    }
  }
}

// For the rare values, as the engine would choose them.
void add_set_cover(const Scene& scene, const DenseIndex& dense, const Pivots& chosen, PivotLists& pivots) {
  for (Value index = 0; index < chosen.by_option.size(); ++index) {
    std::vector<MoveHint> moves;
    for (const Pivot pivot : chosen.by_option[index]) {
      for (const Heap removed : scene.rules.leave_two) {
        const Heap part = pivot.distance - removed;
        if (part < 1 || !dense.mask().is_common(part, *scene.held.at(part))) continue;
        if (dense.of(*scene.held.at(part)) == (index ^ chosen.plane_indices[pivot.plane]))
          moves.push_back({part, removed});
      }
    }
    for (int parity = 0; parity < (dense.mask().phase ? 2 : 1); ++parity) {
      const Value option = dense.rare_value(parity, index);
      if (option < pivots.size()) pivots[option].insert(pivots[option].end(), moves.begin(), moves.end());
    }
  }
}

// An option that is left open costs the checker more than it does the engine, so it tries `count` more for each.
void add_common_parts(const Scene& scene, Heap depth, std::size_t count, std::span<const double> shares,
                      PivotLists& pivots) {
  constexpr std::size_t kPartsOfAValue = 8;
  // At a distance that is a multiple of 8, a move needs no shift of bits.
  std::vector<std::vector<MoveHint>> parts(shares.size());  // by value
  for (Heap distance = 8; distance <= depth; distance += 8) {
    for (const Heap removed : scene.rules.leave_two) {
      if (removed < distance) parts[*scene.held.at(distance - removed)].push_back({distance - removed, removed});
    }
  }
  const std::vector<Value> frequent = by_falling_share(shares);
  for (Value option = 0; option < pivots.size(); ++option) {
    if (scene.needs_rare_part(0, option) && scene.needs_rare_part(1, option)) continue;
    const std::size_t end = pivots[option].size() + count;
    for (const Value other : frequent) {
      if (shares[other] < kShareForCommonPart || pivots[option].size() >= end) break;
      const std::vector<MoveHint>& some = parts[option ^ other];
      const std::size_t taken = std::min(some.size(), kPartsOfAValue);
      for (std::size_t i = 0; i < taken; ++i) pivots[option].push_back(some[i * some.size() / taken]);
    }
  }
}

}  // namespace

Heap choose_pivot_hints(const Scene& scene, Heap depth, int threads, Hints& hints) {
  const DenseIndex dense(mask_of(scene));
  depth = std::min(depth, scene.heaps.first / 2);
  const Heap sample = std::clamp(scene.heaps.end / 8, kTileHeaps, kCoveredHeaps);
  const Pivots chosen = choose_pivots(scene.rules, dense, history_of(scene), scene.heaps.end, depth, sample, threads);
  if (chosen.depth > 0)
    depth = std::min(depth, std::max(chosen.depth, scene.rare.empty() ? 0 : scene.rare.back().heap));

  const std::vector<double> shares = recent_shares(scene);
  hints.pivots.assign(scene.largest, {});
  add_terms(scene, depth, shares, hints.pivots);
  add_set_cover(scene, dense, chosen, hints.pivots);
  add_common_parts(scene, depth, chosen.depth > 0 ? 32 : 256, shares, hints.pivots);
  hints.task_heaps = std::clamp<Heap>(4 * depth, 1 << 15, 1 << 18);
  return chosen.cycles;
}

}  // namespace grundy
