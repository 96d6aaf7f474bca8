#include "kernels/mex/witness/pivots.h"

#include <numeric>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/space/split_search.h"
#include "kernels/support/crew.h"

namespace grundy {
namespace {

constexpr Heap kDepthUnit = 8 * kMatchBytes;
constexpr std::ptrdiff_t kMostRemovals = 4;  // splitting digits whose pivots are considered
constexpr std::size_t kFewestWitnessPlanes = 24;
constexpr std::size_t kMostWitnessPlanes = 160;
constexpr std::uint8_t kNoPlane = 254;
constexpr std::uint8_t kUnusable = 255;

// The most frequent indices among the values. They are enough to cover three quarters of the heaps, but at most
// kMostWitnessPlanes, and at least `fewest` if so many occur.
std::vector<Value> frequent_indices(const DenseIndex& dense, std::span<const ShortValue> values, std::size_t fewest) {
  std::vector<Heap> counts(std::size_t{largest_of(values.data(), std::ssize(values))} + 1);
  for (const ShortValue value : values) ++counts[dense.of(value)];
  std::vector<Value> indices(counts.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::erase_if(indices, [&](Value index) { return counts[index] == 0; });
  std::ranges::stable_sort(indices, std::greater(), [&](Value index) { return counts[index]; });
  std::size_t taken = 0;
  for (Heap covered = 0; taken < std::min(indices.size(), kMostWitnessPlanes); covered += counts[indices[taken++]]) {
    if (taken >= fewest && 100 * covered >= 75 * std::ssize(values)) break;
  }
  indices.resize(taken);
  return indices;
}

// Chooses pivots by greedy set cover. It holds a sample of heaps and the pool of possible pivots, which has one for
// each removal and each distance 8, 16, ..., depth.
class SetCover {
 public:
  SetCover(const OctalRules& rules, const DenseIndex& dense, HistoryView history, const Pivots& pivots, Heap from,
           Heap to)
      : dense_(dense),
        depth_(pivots.depth),
        heaps_(to - from),
        pool_(depth_ / 8),
        removals_(std::min(std::ssize(rules.leave_two), kMostRemovals)) {
    sample_.load(history, dense, pivots, from, to, BitRows::stride_for(depth_ + round_up(heaps_, kTileHeaps)));
    plane_of_.assign(std::size_t{1} << 16, kNoPlane);
    for (std::size_t plane = 0; plane < pivots.plane_indices.size(); ++plane) {
      plane_of_[pivots.plane_indices[plane]] = static_cast<std::uint8_t>(plane);
    }

    // Split by residue modulo 8, so that the larger parts of one heap's pool lie side by side.
    residue_stride_ = (depth_ + heaps_) / 8 + 1;
    sources_.resize(8 * residue_stride_);
    for (Heap position = 0; position < depth_ + heaps_; ++position) {
      const ShortValue value = history[sample_.first + position];
      sources_[position % 8 * residue_stride_ + position / 8] =
          dense.mask().is_common(sample_.first + position, value) ? plane_of_[dense.of(value)] : kNoPlane;
    }
    for (Heap slot = 0; slot < removals_ * pool_; ++slot) {
      const Heap part = distance_of(slot) - rules.leave_two[slot / pool_];
      const bool usable = part >= 1 && dense.mask().is_common(part, history[part]);
      pool_indices_.push_back(usable ? static_cast<int>(dense.of(history[part])) : -1);
    }
  }

  Value option_count() const { return sample_.option_count(dense_); }

  // Chooses the pivots for one option, in rounds. Each round samples a few of the heaps that are still open, and picks
  // pivots until half of those are covered.
  std::vector<Pivot> cover(Value option, Heap& cycles) const {
    std::vector<std::uint8_t> wanted(pool_indices_.size(), kUnusable);
    for (std::size_t slot = 0; slot < wanted.size(); ++slot) {
      if (pool_indices_[slot] < 0) continue;
      const std::uint8_t plane = plane_of_[pool_indices_[slot] ^ option];
      if (plane != kNoPlane) wanted[slot] = plane;
    }
    std::vector<std::uint64_t> open(round_up(heaps_, kTileHeaps) / 64, ~std::uint64_t{0});
    std::vector<Pivot> chosen;
    std::vector<std::int32_t> offsets;
    Heap open_before = 0;
    for (bool first_round = true;; first_round = false) {
      Heap open_count = 0;
      for (Heap tile = 0; tile < heaps_; tile += kTileHeaps) {
        std::uint64_t still[kTileHeaps / 64];
        find_unwitnessed(sample_.slices, depth_ + tile, sample_.rare_pair(dense_, option), sample_.planes, offsets, 0,
                         still);
        open_count += keep_common_bits(still, &open[tile / 64]);
      }
      // The previous round is judged on all heaps, not on the few that it was fitted to. If it gained too little, there
      // are no further rounds.
      if (!first_round && (open_before - open_count) * cost::kHeapsPerSearchSaved < heaps_ * std::ssize(offsets)) break;
      open_before = open_count;
      const std::size_t before = chosen.size();
      const std::vector<Heap> heaps = spread_sample(open, open_count);
      pick(heaps, open_count, wanted, chosen);
      const Heap picked = static_cast<Heap>(chosen.size() - before);
      cycles +=
          heaps_ * (cost::kPassesPerRound + picked) / cost::kCoveredHeapsPerCycle +
          std::ssize(wanted) * (std::ssize(heaps) + cost::kRecountsPerPivot * picked) / cost::kCountedPivotsPerCycle;
      if (chosen.size() == before) break;
      offsets.clear();
      for (std::size_t i = before; i < chosen.size(); ++i) {
        offsets.push_back(static_cast<std::int32_t>(chosen[i].plane * sample_.planes.stride - chosen[i].distance / 8));
      }
    }
    return chosen;
  }

 private:
  std::int32_t distance_of(Heap slot) const { return static_cast<std::int32_t>(depth_ - slot % pool_ * 8); }
  const std::uint8_t* sources_of(Heap heap) const { return &sources_[heap % 8 * residue_stride_ + heap / 8]; }

  std::vector<Heap> spread_sample(const std::vector<std::uint64_t>& open, Heap open_count) const {
    const Heap most = std::clamp<Heap>(heaps_ / 1024, 128, 512);
    const std::size_t stride = open_count / (8 * most) * 2 + 1;
    std::vector<Heap> heaps;
    for (std::size_t start = 0; start < stride; ++start) {
      for (std::size_t word = start; word < open.size(); word += stride) {
        for (std::uint64_t bits = open[word]; bits != 0; bits &= bits - 1) {
          heaps.push_back(static_cast<Heap>(word * 64) + std::countr_zero(bits));
          if (std::ssize(heaps) == most) return heaps;
        }
      }
    }
    return heaps;
  }

  void pick(const std::vector<Heap>& heaps, Heap open_count, const std::vector<std::uint8_t>& wanted,
            std::vector<Pivot>& chosen) const {
    if (heaps.empty()) return;
    std::vector<std::uint16_t> counts(wanted.size());
    std::vector<const std::uint8_t*> rows(heaps.size());
    std::ranges::transform(heaps, rows.begin(), [&](Heap heap) { return sources_of(heap); });
    const auto count = [&](std::span<const std::uint8_t* const> some, int sign) {
      for (Heap slot = 0; slot < removals_ * pool_; slot += pool_) {
        count_matches(some, &wanted[slot], pool_, sign, &counts[slot]);
      }
    };
    count(rows, 1);

    const Heap sampled = std::ssize(heaps);
    const Heap least_gain =
        std::max<Heap>(sampled < open_count ? 2 : 3, heaps_ * sampled / open_count / cost::kHeapsPerSearchSaved);
    while (2 * std::ssize(rows) > sampled) {
      const std::uint16_t gain = largest_of(counts.data(), std::ssize(counts));
      if (gain < least_gain) return;
      const Heap slot = find_value(counts.data(), std::ssize(counts), gain);
      chosen.push_back({wanted[slot], distance_of(slot)});
      const auto stays_open = [&](const std::uint8_t* row) { return row[slot % pool_] != wanted[slot]; };
      const auto covered = std::partition(rows.begin(), rows.end(), stays_open);
      count({covered, rows.end()}, -1);
      rows.erase(covered, rows.end());
    }
  }

  const DenseIndex& dense_;
  Heap depth_;
  Heap heaps_;
  Heap pool_;
  Heap removals_;
  WitnessPlanes sample_;
  std::vector<std::uint8_t> plane_of_;  // by dense index
  std::vector<std::uint8_t> sources_;   // the plane of each heap of the sample
  Heap residue_stride_ = 0;
  std::vector<int> pool_indices_;  // -1 where the pivot is rare or no heap
};

}  // namespace

Heap spread_of(const DenseIndex& dense, std::span<const ShortValue> values) {
  return std::ssize(frequent_indices(dense, values, 0));
}

Heap price_of_pivots(Heap cycles) { return cycles / cost::kShallowSearch + cost::kSearchesWorthNewPivots; }

std::vector<std::int32_t> Pivots::offsets(Value option, std::ptrdiff_t stride) const {
  std::vector<std::int32_t> result;
  for (const Pivot& pivot : by_option[option]) {
    result.push_back(static_cast<std::int32_t>(pivot.plane * stride - pivot.distance / 8));
  }
  return result;
}

void WitnessPlanes::load(HistoryView history, const DenseIndex& dense, const Pivots& pivots, Heap from, Heap to,
                         std::ptrdiff_t stride) {
  first = from - pivots.depth;
  const std::span<const ShortValue> values(history.at(first), to - first);
  const Heap heaps = pivots.depth + round_up(to - from, kTileHeaps);
  largest = largest_of(values.data(), std::ssize(values));
  slices.reshape(static_cast<int>(std::bit_width(largest | 1U)), stride);
  slice_values(values, heaps, slices);
  planes.reshape(static_cast<int>(pivots.plane_indices.size()), stride);
  for (int plane = 0; plane < planes.count; ++plane) {
    const Value index = pivots.plane_indices[plane];
    cut_plane(slices, heaps, {dense.common_value(first, index), dense.common_value(first + 1, index)}, planes[plane]);
  }
}

Pivots choose_pivots(const OctalRules& rules, const DenseIndex& dense, HistoryView history, Heap size, Heap visible,
                     Heap sample, int threads) {
  const Heap recent = size - std::max<Heap>(history.oldest_recent(), 1);
  const Heap counted = std::min(recent, kCountedHeaps);
  const std::span<const ShortValue> newest(history.at(size - counted), counted);

  Pivots pivots;
  pivots.plane_indices = frequent_indices(dense, newest, kFewestWitnessPlanes);
  pivots.spread = spread_of(dense, newest);

  // The pool must hold enough pivots for the rarest pairs of values, and the planes should stay in L2.
  const Heap indices = dense.of(largest_of(newest.data(), counted)) + 1;
  const Heap fitting = std::max<Heap>(l2_bytes() * 8 / std::ssize(pivots.plane_indices), 32768);
  const Heap pool = std::clamp<Heap>(12 * indices * indices, 4096, fitting);
  const Heap useful = round_up(pool / std::min(std::ssize(rules.leave_two), kMostRemovals), kDepthUnit);
  pivots.depth = std::min({visible, recent / 4, useful}) / kDepthUnit * kDepthUnit;
  if (pivots.depth == 0) return {};
  sample = std::min(sample, recent - pivots.depth);

  const SetCover set_cover(rules, dense, history, pivots, size - sample, size);
  pivots.by_option.resize(set_cover.option_count());
  std::vector<Heap> cycles(set_cover.option_count());
  parallel_for(threads, set_cover.option_count(),
               [&](std::int64_t option) { pivots.by_option[option] = set_cover.cover(option, cycles[option]); });
  pivots.cycles = std::accumulate(cycles.begin(), cycles.end(), cost::kSampledHeap * sample);
  return pivots;
}

}  // namespace grundy
