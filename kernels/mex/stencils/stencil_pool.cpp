#include "kernels/mex/stencils/stencil_pool.h"

#include <cmath>
#include <numeric>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/space/split_search.h"
#include "kernels/support/crew.h"

namespace grundy {
namespace {

constexpr std::size_t kMostForAnIndex = 32;
constexpr Heap kStencilsPerIndex = 12;  // on average
constexpr Heap kHeapsPerTrial = 65'536;
constexpr Heap kMostFirstTrials = 8;
constexpr double kTrialsToHalveAScore = 64;

struct DenseStretch {
  Heap distance;
  Value index;
  float worth;
};

// Finds the stretches where each index is densest, best first. An index's k-th stretch has its worth divided by k, so
// that a few frequent indices do not take the whole pool.
std::vector<DenseStretch> dense_stretches(const OctalRules& rules, const DenseIndex& dense, HistoryView history,
                                          Heap visible) {
  const auto better = [](const DenseStretch& a, const DenseStretch& b) {
    return std::tie(b.worth, a.distance, a.index) < std::tie(a.worth, b.distance, b.index);
  };
  const std::size_t indices = dense.of(std::bit_ceil(largest_of(history.data, visible + 1) + 1U) - 1) + 1;
  std::vector<std::vector<DenseStretch>> best(indices);  // each a binary heap, with its worst stretch on top
  std::vector<int> counts(indices);
  const Heap removed = rules.leave_two.front();
  for (Heap first = 1; first + 2 * kStencilHeaps <= visible; first += kStencilHeaps) {
    const Range middle{first + kStencilHeaps / 2, first + 3 * kStencilHeaps / 2};
    for (Heap part = middle.first; part < middle.end; ++part) {
      counts[dense.of(history.data[part])] += dense.mask().is_common(part, history.data[part]) ? 1 : 0;
    }
    for (Heap part = middle.first; part < middle.end; ++part) {
      const Value index = dense.of(history.data[part]);
      const DenseStretch stretch{first + removed, index, static_cast<float>(std::exchange(counts[index], 0))};
      std::vector<DenseStretch>& kept = best[index];
      if (stretch.worth <= (kept.size() < kMostForAnIndex ? 1 : kept.front().worth)) continue;
      if (kept.size() == kMostForAnIndex) {
        std::ranges::pop_heap(kept, better);
        kept.pop_back();
      }
      kept.push_back(stretch);
      std::ranges::push_heap(kept, better);
    }
  }
  std::vector<DenseStretch> all;
  for (std::vector<DenseStretch>& kept : best) {
    std::ranges::sort_heap(kept, better);
    float rank = 0;
    for (const DenseStretch& stretch : kept) all.push_back({stretch.distance, stretch.index, stretch.worth / ++rank});
  }
  std::ranges::sort(all, better);
  const auto used = std::ranges::count_if(best, [](const auto& kept) { return !kept.empty(); });
  all.resize(std::min<std::size_t>(all.size(), std::clamp<Heap>(kStencilsPerIndex * used, 1024, 16384)));
  return all;
}

// Stamps the stencils in stages of growing length, while the next stage costs less than searching for what is open. It
// does not go by what the last stage gained: in some games a few options yield only to stencils far down the order.
void stamp_in_stages(OpenRows& rows, std::span<const Stencil> stencils) {
  for (std::size_t done = 0, stage = 0; done < stencils.size(); done += stage) {
    stage = std::min(std::max<std::size_t>(done / 3, rows.rows().size() / 4 + 8), stencils.size() - done);
    const OpenRows::Count open = rows.count();
    if (cost::kSearchedHeap * open.heaps + cost::kSearchedOption * open.options < cost::kStencil * stage) break;
    rows.stamp(stencils.subspan(done, stage));
  }
}

}  // namespace

StencilPool::StencilPool(const OctalRules& rules, const DenseIndex& dense, HistoryView history, Heap size, Heap visible,
                         int threads)
    : rules_(rules), dense_(dense), threads_(threads), made_at_(size) {
  for (const DenseStretch& stretch : dense_stretches(rules, dense_, history, visible)) {
    stencils_.emplace_back(rules, dense_, history, stretch.distance, stretch.index);
    scores_.push_back(stretch.worth / 1000);  // until the trials know better
    depth_ = std::max(depth_, stretch.distance - rules.leave_two.front() + 2 * kStencilHeaps);
  }
  const Range recent{std::max(earliest_trial(history), size - size / 4), size};
  learn(history, recent, std::min(kMostFirstTrials * recent.size() / kHeapsPerTrial, kMostFirstTrials));
}

Heap StencilPool::earliest_trial(HistoryView history) const {
  return history.oldest_recent() + depth_ + rules_.last_digit + 1;
}

// Half of the stencils are tried on what the other half leaves open, and then the other way round.
void StencilPool::learn(HistoryView history, Range heaps, Heap blocks) {
  learnt_at_ = heaps.end;
  if (blocks <= 0) return;
  std::array<AlignedVector<Stencil>, 2> halves;
  for (std::size_t i = 0; i < stencils_.size(); ++i) halves[i % 2].push_back(stencils_[i]);
  std::vector<std::vector<int>> gains(2 * blocks);
  parallel_for(threads_, 2 * blocks, [&](std::int64_t task) {
    const Heap first = heaps.first + (heaps.size() - kStencilHeaps) * (task / 2 + 1) / blocks;
    OpenRows rows;
    rows.open(dense_, history, {first, first + kStencilHeaps});
    stamp_in_stages(rows, halves[1 - task % 2]);
    gains[task].resize(halves[task % 2].size());
    rows.try_out(halves[task % 2], gains[task]);
  });
  const auto kept = static_cast<float>(std::exp2(-static_cast<double>(blocks) / kTrialsToHalveAScore));
  for (std::size_t i = 0; i < scores_.size(); ++i) {
    scores_[i] = scores_[i] < 1e-20F ? 0 : kept * scores_[i];  // never denormal
    for (Heap block = 0; block < blocks; ++block) scores_[i] += gains[2 * block + i % 2][i / 2];
  }

  std::vector<std::size_t> order(stencils_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return scores_[i]; });
  std::ranges::transform(order, stencils_.begin(), [&](std::size_t i) { return halves[i % 2][i / 2]; });
  std::ranges::sort(scores_, std::greater());
}

void StencilPool::note_size(HistoryView history, Heap size) {
  const Range fresh{std::max(learnt_at_, earliest_trial(history)), size};
  const Heap blocks = fresh.size() / kHeapsPerTrial;
  // Sorting the stencils is serial, so learning waits until there are enough trials to share among the threads.
  if (blocks >= std::clamp<Heap>(size / 4 / kHeapsPerTrial, 1, 2 * threads_)) learn(history, fresh, blocks);
}

void StencilPool::stamp_while_it_pays(OpenRows& rows) const { stamp_in_stages(rows, stencils_); }

}  // namespace grundy
