// Each operation on stencils, against plain loops over splits.
#include "kernels/mex/stencils/stencils.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "tests/mex/reference.h"

namespace grundy {
namespace {

using OpenOptions = std::set<std::pair<Heap, Value>>;  // heaps and indices

OpenOptions open_options(const OpenRows& rows, Heap first) {
  OpenOptions open;
  for (Value index = 0; index < rows.rows().size(); ++index) {
    for (Heap lane = 0; lane < kStencilHeaps; ++lane) {
      if ((rows.rows()[index].heaps[lane / 64] >> lane % 64 & 1) != 0) open.emplace(first + lane, index);
    }
  }
  return open;
}

// Made-up values below `bound`: one in eight is rare, but none from `first` on.
std::vector<ShortValue> made_up_values(const DenseIndex& dense, Value bound, Heap first, std::mt19937& random) {
  std::vector<ShortValue> values(first + kStencilHeaps);
  for (Heap heap = 0; heap < std::ssize(values); ++heap) {
    const Value index = random() % (heap < first / 2 ? 6 : bound / 2);
    values[heap] = heap < first && random() % 8 == 0 ? dense.rare_value(heap, index) : dense.common_value(heap, index);
  }
  return values;
}

OpenOptions without_splits_of(const Stencil& stencil, OpenOptions open, const OctalRules& rules,
                              const DenseIndex& dense, HistoryView history, Heap first) {
  const auto is_common = [&](Heap part) { return dense.mask().is_common(part, history[part]); };
  for (Heap large = first - stencil.distance - kStencilHeaps + 1; large <= first - stencil.distance; ++large) {
    if (!is_common(large)) continue;
    for (const Heap removed : rules.leave_two) {
      for (Heap part = 1; part + removed < stencil.distance + 2 * kStencilHeaps; ++part) {
        if (!is_common(part) || dense.of(history[part]) != stencil.index) continue;
        open.erase({large + part + removed, dense.of(history[part] ^ history[large])});
      }
    }
  }
  return open;
}

TEST(Stencils, CloseExactlyTheOptionsOfTheirSplits) {
  constexpr Heap kFirst = 4001;
  std::mt19937 random(1);
  for (const auto& [code, mask, bound, count] : {std::tuple("0.4", Mask{0xfffe, std::nullopt}, Value{16}, Heap{256}),
                                                 {"0.40404", Mask{0xff34, 1}, 64, 255},
                                                 {"4.04", Mask{0xfff9, 0}, 512, 70},
                                                 {"0.007", Mask{0xffa0, std::nullopt}, 32'768, 3}}) {
    const OctalRules rules = rules_of(code);
    const DenseIndex dense(mask);
    const Range heaps{kFirst, kFirst + count};
    std::vector<ShortValue> values = made_up_values(dense, bound, kFirst, random);
    const HistoryView history{values.data()};

    OpenOptions opened;
    for (Heap heap = heaps.first; heap < heaps.end; ++heap) {
      for (Value value = 0; value < values[heap]; ++value) {
        if (!mask.is_common(heap, value)) opened.emplace(heap, dense.of(value));
      }
    }
    std::vector<Stencil> stencils;
    std::vector<int> gains;
    OpenOptions left = opened;
    for (const Heap distance : {rules.leave_two.front() + 1, Heap{300}, Heap{777}, Heap{1024}, Heap{1001}}) {
      const Stencil& stencil = stencils.emplace_back(rules, dense, history, distance, random() % 6);
      gains.push_back(opened.size() - without_splits_of(stencil, opened, rules, dense, history, kFirst).size());
      left = without_splits_of(stencil, left, rules, dense, history, kFirst);
    }
    ASSERT_LT(left.size(), opened.size()) << code;
    std::set<Heap> heaps_left;
    for (const auto& [heap, index] : left) heaps_left.insert(heap);

    on_every_target([&, &game = code](const std::string& target) {
      SCOPED_TRACE(game + (" on " + target));
      OpenRows rows;
      rows.open(dense, history, heaps);
      std::vector<int> estimates(stencils.size());
      rows.try_out(stencils, estimates);
      for (std::size_t i = 0; i < gains.size(); ++i) EXPECT_GE(64 * estimates[i], gains[i]);
      ASSERT_EQ(open_options(rows, kFirst), opened);
      rows.stamp(stencils);
      EXPECT_EQ(open_options(rows, kFirst), left);
      EXPECT_EQ(rows.count().options, std::ssize(left));
      EXPECT_EQ(rows.count().heaps, std::ssize(heaps_left));
      rows.try_out(stencils, estimates);
      EXPECT_EQ(estimates, std::vector(stencils.size(), 0));
    });
  }
}

}  // namespace
}  // namespace grundy
