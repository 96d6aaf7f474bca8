#include "kernels/mex/witness/witnesser.h"

#include <cmath>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/witness/pivot_sieve.h"
#include "kernels/mex/witness/stencil_sieve.h"

namespace grundy {
namespace {

constexpr Heap kHeapsPerSpread = Heap{1} << 22;  // counting the values takes as long as a short batch

}  // namespace

Witnesser::Witnesser(const OctalRules& rules, const Mask& mask, int threads)
    : rules_(rules), mask_(mask), threads_(threads) {}

void Witnesser::adapt(const Shape& shape, Heap size) {
  const Value typical = shape.typical_largest();
  if (spread_ == 0 || size > spread_at_ + std::min(size / 8, kHeapsPerSpread)) {
    spread_ = spread_of(DenseIndex(mask_), shape.recent.last(std::min(std::ssize(shape.recent), kCountedHeaps)));
    spread_at_ = size;
  }
  const auto wasting = [](Heap at_rare_heap, double heap) {
    return Cost{heap, cost::kBatchStart + at_rare_heap * heap};
  };
  const Cost pivots = wasting(
      2 * kTileHeaps, cost::pivots(typical, spread_, PivotSieve::sample_for(size), size) + pivot_searches_.each());
  const Cost stencils = wasting(2 * kStencilHeaps, cost::stencils(typical, size) + stencil_searches_.each());
  const RungCosts costs{pivots, stencils, stencils};
  const Rung best = shape.cheapest(costs, rung_);
  if (std::exchange(rung_, best) != best) sieve_.reset();
  cost_ = costs[static_cast<int>(rung_)];
}

void Witnesser::start(HistoryView history, Heap size, Heap visible) {
  if (sieve_ && !sieve_->stale(size)) return;

  // A sieve's parts stay below a third of the heap, so that each is the strictly smaller part of its split.
  visible = std::max<Heap>(std::min(visible, size / 3) - rules_.last_digit - 1, 0);
  if (rung_ == Rung::kPlanes) {
    sieve_ =
        std::make_unique<PivotSieve>(rules_, mask_, history, size, visible, PivotSieve::sample_for(size), threads_);
  } else {
    sieve_ = std::make_unique<StencilSieve>(rules_, mask_, history, size, visible, threads_);
  }
}

// Long sections are cheaper. Short ones waste less at a rare heap, and let the threads finish together.
Heap Witnesser::section_for(Heap batch, Heap between_rare_heaps, int members) const {
  const auto [step, tile] = sieve_->units();
  const Heap least = std::min(3 * tile, batch / (4 * members) + 1);
  const Heap share = members == 1 ? batch : std::max(batch / (16 * members), least);
  return std::min(
      {round_up(between_rare_heaps / 4 + 1, step), round_up(share, tile), Sieve::kLongestSection / tile * tile});
}

Witnessed Witnesser::witness(HistoryView history, Range section, const std::atomic<Heap>& wrong_from) const {
  assert(section.size() <= Sieve::kLongestSection && history.shows(section.first - depth() + 1, section.end));
  assert(2 * sieve_->depth() < section.first && history.shows(0, sieve_->depth() + 1));
  Witnessed found;
  searches_.lend([&](OptionSearch& search) {
    Leftovers leftovers(rules_, history, section.first, wrong_from, search);
    leftovers.found.deepest = sieve_->depth();
    sieve_->sift(history, section, leftovers);
    found = leftovers.found;
  });
  return found;
}

// What the other kind of sieve left open is forgotten slowly, so that it gets another try.
void Witnesser::note_batch(HistoryView history, Heap first, const Witnessed& result) {
  const Range proved{first, result.proved_end};
  if (proved.size() == 0) return;
  sieve_->note_batch(history, proved, result.searches);
  const auto heaps = static_cast<double>(proved.size());
  RecentSearches& ours = rung_ == Rung::kPlanes ? pivot_searches_ : stencil_searches_;
  RecentSearches& theirs = rung_ == Rung::kPlanes ? stencil_searches_ : pivot_searches_;
  const double kept = std::exp2(-heaps / std::min(proved.end / 16.0, 250'000.0));
  ours = {kept * ours.cycles + result.search_cycles, kept * ours.heaps + heaps};
  theirs.cycles *= std::exp2(-heaps / std::min(proved.end / 4.0, 8e6));
}

}  // namespace grundy
