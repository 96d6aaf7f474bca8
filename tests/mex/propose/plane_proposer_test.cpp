// Every way of proposing on planes, against the scalar sparse-space method.
#include "kernels/mex/propose/plane_proposer.h"

#include <gtest/gtest.h>

#include <random>

#include "kernels/mex/propose/proposer.h"
#include "tests/mex/reference.h"

namespace grundy {
namespace {

// Whether the proposals from `first` on, a whole number of blocks, are the expected values.
bool proposes(const OctalRules& rules, const SparseRun& expected, Heap first, const PlanePlan& plan) {
  std::vector<ShortValue> values = expected.values;
  std::fill(values.begin() + first, values.end(), 0);
  PlaneProposer proposer(rules, expected.rare, plan, {values.data()}, first, expected.largest);
  while (proposer.proposed_end() < std::ssize(values)) {
    for (int task = 0; task < plan.tasks; ++task) proposer.mark_far({values.data()}, proposer.blocks_done(), task);
    proposer.propose_block({values.data()});
  }
  return values == expected.values;
}

// No game's values: some heaps below `end` are made rare at random, and every other gets the scalar proposal.
SparseRun invented_run(const OctalRules& rules, std::mt19937& random, int rare_count, Heap end, Heap size) {
  SparseRun run{std::vector<ShortValue>(size), {Mask{1, std::nullopt}, {}, {}}, 63};
  SparseMex mex(rules, run.rare);
  for (Heap heap = 1; heap < size; ++heap) {
    const bool rare = heap < end && static_cast<Heap>(random() % (end - heap)) < rare_count - run.rare.count();
    const Value value = rare ? random() % 18 * 2 : mex.propose({run.values.data()}, heap, 2 * (run.largest + 1));
    run.values[heap] = static_cast<ShortValue>(value);
    run.largest = std::max(run.largest, std::bit_ceil(value + 1) - 1);
    run.rare.note(heap, value);
  }
  return run;
}

// Too few planes make outliers of most heaps, and too many leave some planes empty. Neither may change a proposal.
TEST(PlaneProposer, AgreesWithTheSparseMethodForEveryLayout) {
  for (const auto& [code, start] :
       {std::pair("0.106", 3001), {"0.167", 4000}, {"0.6", 21'000}, {"0.454", 2000}, {"0.16", 14'001}}) {
    const OctalRules rules = rules_of(code);
    const SparseRun expected = sparse_run(rules, start + 4 * kPlaneHeaps);
    ASSERT_LE(history_needed(rules, expected.rare.last()), start) << code;
    on_every_target([&, &game = code, first = start](const std::string& target) {
      for (const int planes : {1, 2, 3, 4, 5, 7, kMostPlanes}) {
        const PlanePlan plan{.planes = planes, .lookahead = planes % 3, .tasks = planes % 3 == 1 ? planes : 1};
        EXPECT_TRUE(proposes(rules, expected, first, plan)) << game << " with " << planes << " planes on " << target;
      }
    });
  }
}

TEST(PlaneProposer, ReadsThePlanesAsTheWindowMoves) {
  std::mt19937 random(1);
  const Heap proposed = round_up(2 * l1_bytes(), kPlaneHeaps) + 16 * kPlaneHeaps;
  for (const auto& [code, end] :
       {std::pair<std::string, Heap>("0.6", 2000), {"0.67", 18'384}, {"0.4" + std::string(600, '0') + "4", 16'384}}) {
    const OctalRules rules = rules_of(code);
    const Heap first = history_needed(rules, end);
    const SparseRun expected = invented_run(rules, random, 60, end, first + proposed);
    on_every_target([&, last = end](const std::string& target) {
      const PlanePlan plan{.planes = 6, .lookahead = static_cast<int>(last % 3)};
      EXPECT_TRUE(proposes(rules, expected, first, plan)) << "rare heaps below " << last << " on " << target;
    });
  }
}

// One late rare heap has a small value, and one a bit that only some outliers have.
TEST(PlaneProposer, ReadsTheMostDistantTermsFromTheHistory) {
  constexpr Heap kLate = (Heap{1} << 19) + 100;
  const OctalRules rules = rules_of("0.6");
  std::mt19937 random(4);
  SparseRun run = invented_run(rules, random, 30, 300, kLate + 3 + 16 * kPlaneHeaps);
  for (const auto& [heap, value] : {std::pair<Heap, ShortValue>(kLate - 1, 4), {kLate, 128}}) {
    run.rare.note(heap, run.values[heap] = value);
  }
  run.largest = 255;
  SparseMex mex(rules, run.rare);
  for (Heap heap = kLate + 1; heap < std::ssize(run.values); ++heap) {
    const auto propose = [&] { return run.values[heap] = mex.propose({run.values.data()}, heap, 256); };
    propose();
    if (heap % 1500 != 0 || heap < kLate + 1000) continue;
    run.values[heap - 1 - kLate] = run.values[heap] ^ 128;  // which takes the heap's value from it
    propose();
  }
  on_every_target(
      [&](const std::string& target) { EXPECT_TRUE(proposes(rules, run, kLate + 3, {.planes = 3})) << target; });
}

TEST(PlaneProposer, TurnsFromNibblesToStepsAndBackAroundOutliers) {
  constexpr Heap kBlocks = 24;
  constexpr Heap kFirst = 1000;
  std::mt19937 random(2);
  int returns = 0;
  for (int trial = 0; trial < 96; ++trial) {
    const OctalRules rules = rules_of(trial % 2 == 0 ? "0.006" : "0.4");
    const SparseRun expected =
        invented_run(rules, random, 20 + trial % 16, trial % 4 < 2 ? 100 : 600, kFirst + kBlocks * kPlaneHeaps);
    on_every_target([&](const std::string& target) {
      EXPECT_TRUE(proposes(rules, expected, kFirst, {.planes = 2})) << "trial " << trial << " on " << target;
    });
    const auto has_outlier = [&](Heap block, Heap count) {
      return std::ranges::max(std::span(expected.values).subspan(kFirst + block * kPlaneHeaps, count * kPlaneHeaps)) >
             31;
    };
    for (Heap block = 0; block + 5 <= kBlocks; ++block) returns += has_outlier(block, 1) && !has_outlier(block + 1, 4);
  }
  EXPECT_GT(returns, 10);
}

TEST(NibbleBlock, AgreesWithTryingEachTermAtEveryNearestDistance) {
  std::mt19937 random(3);
  for (Heap nearest = 1; nearest <= NibbleBlock::kLanes + 1; ++nearest) {
    std::vector<Term> terms;
    for (Heap distance = nearest; distance < 800; distance += distance / 2 + random() % 4 + 1) {
      terms.push_back({distance, static_cast<Value>(random() % 18)});
    }
    ASSERT_LT(terms.size(), 15);  // so that, with one mark, no heap is an outlier
    std::vector<std::uint8_t> marks(2 * kPlaneHeaps);
    std::vector<std::uint8_t> expected(round_up(terms.back().distance, kPlaneHeaps));
    for (std::uint8_t& index : expected) index = random() % 8 == 0 ? kNoIndex : random() % 16;
    for (Heap heap = 0; heap < kPlaneHeaps; ++heap) {
      const unsigned marked = random() % 16;
      marks[marked / 8 * kPlaneHeaps + heap] = 1 << marked % 8;
      std::uint32_t options = 1 << marked;
      for (const Term& term : terms) {
        if (const std::uint8_t source = expected.end()[-term.distance]; source != kNoIndex) {
          options |= std::uint32_t{1} << (source ^ term.index);
        }
      }
      expected.push_back(std::countr_one(options));
    }
    on_every_target([&](const std::string& target) {
      if (heaps_per_load() < NibbleBlock::kLanes) return;
      NibbleBlock block(terms);
      std::copy(expected.begin(), expected.end() - kPlaneHeaps, block.earlier().begin());
      std::vector<std::uint8_t> with_outlier = marks;
      with_outlier[77] = with_outlier[kPlaneHeaps + 77] = 255;
      EXPECT_TRUE(block.propose({with_outlier.data(), kPlaneHeaps, 2}).empty());
      EXPECT_TRUE(
          std::ranges::equal(block.propose({marks.data(), kPlaneHeaps, 2}), std::span(expected).last(kPlaneHeaps)))
          << "nearest " << nearest << " on " << target;
    });
  }
}

}  // namespace
}  // namespace grundy
