// Each rung against the one below it.
#include <gtest/gtest.h>

#include <iostream>
#include <set>

#include "kernels/mex/scan/block_scanner.h"
#include "kernels/mex/space/definition.h"
#include "kernels/mex/witness/witnesser.h"
#include "kernels/rules/rules.h"
#include "tests/mex/reference.h"

namespace grundy {
namespace {

using Values = std::vector<Value>;

TEST(Targets, EachCanBeChosen) {
  std::cout << "targets:";
  on_every_target([](const std::string& target) {
    EXPECT_EQ(simd_target(), target);
    std::cout << ' ' << target;
  });
  std::cout << '\n';
}

TEST(HistoryView, KnowsWhatItHasForgotten) {
  std::vector<ShortValue> values(20);
  const HistoryView view{values.data(), 10, 100};
  EXPECT_TRUE(view.shows(0, 10) && view.shows(100, 110));
  EXPECT_FALSE(view.shows(5, 11) || view.shows(99, 105) || view.shows(5, 105) || view.shows(-1, 3));
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEBUG_DEATH(static_cast<void>(view.at(10)), "shows");
}

TEST(Definition, StartsGrundysGameWithoutTheEqualSplit) {
  EXPECT_EQ(values_by_definition(rules_of("grundy"), 20),
            (Values{0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3, 2, 1, 3, 2, 4, 3, 0}));
  EXPECT_EQ(values_by_definition(rules_of("4.0"), 6), (Values{0, 0, 1, 0, 1, 0, 1}));
}

TEST(Definition, HeedsTheLeadingFour) {
  EXPECT_EQ(values_by_definition(rules_of("0.3"), 6), (Values{0, 1, 0, 1, 0, 1, 0}));
  EXPECT_EQ(values_by_definition(rules_of("4.3"), 6), (Values{0, 1, 2, 0, 2, 0, 2}));
}

TEST(Definition, GivesKayles) {
  EXPECT_EQ(values_by_definition(rules_of("kayles"), 11), (Values{0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6}));
}

TEST(SparseMex, AgreesWithTheDefinition) {
  for (const char* code : {"grundy", "0.6", "0.106", "0.161", "0.007", "4.404", "0.6[1]", "couples", "4!.4!"}) {
    const OctalRules rules = rules_of(code);
    const SparseRun run = sparse_run(rules, 5000);
    EXPECT_EQ(Values(run.values.begin(), run.values.end()), values_by_definition(rules, 4999)) << code;
  }
}

TEST(SparseMex, HoldsOptionsBeyondAWord) { EXPECT_GT(sparse_run(rules_of("0.6"), 5000).largest, 64); }

TEST(Masks, FindsTheKindThatDependsOnParity) {
  const RareList rare = sparse_run(rules_of("0.106"), 5000).rare;
  EXPECT_TRUE(rare.mask.phase);
  EXPECT_EQ(rare.count(), 15);  // as in Flammenkamp's table
  EXPECT_FALSE(sparse_run(rules_of("0.167"), 5000).rare.mask.phase);
}

TEST(BlockScanner, AgreesWithTheSparseMethod) {
  constexpr Heap kSize = 6000;
  for (const char* code : {"grundy", "0.007", "0.06", "0.106", "0.0404004", "couples"}) {
    const OctalRules rules = rules_of(code);
    const SparseRun expected = sparse_run(rules, kSize);
    on_every_target([&](const std::string& target) {
      for (const bool use_rare : {false, true}) {
        std::vector<ShortValue> values(kSize);
        RareList rare{expected.rare.mask, {}, {}};
        Value largest = 0;
        BlockScanner scanner(rules);
        Crew crew;
        for (Heap heap = 0; heap < kSize;) {
          const Heap end = scanner.prove_block(values.data(), heap, kSize, largest, use_rare ? &rare : nullptr, crew);
          for (; heap < end; ++heap) {
            largest = std::max<Value>(largest, values[heap]);
            rare.note(heap, values[heap]);
          }
        }
        EXPECT_EQ(values, expected.values) << code << " on " << target;
      }
    });
  }
}

TEST(Witnesser, AcceptsTrueValuesAndStopsAtTheFirstThatIsTooLarge) {
  constexpr Heap kFirst = 30'001;
  constexpr Heap kEnd = 40'000;
  for (const char* code : {"0.106", "0.167", "0.6"}) {
    const OctalRules rules = rules_of(code);
    const SparseRun run = sparse_run(rules, kEnd);
    ASSERT_LT(run.rare.last(), kFirst) << code;
    on_every_target([&](const std::string& target) {
      std::vector<ShortValue> values = run.values;
      const Witnesser witnesser(rules, run.rare.mask, {values.data()}, kFirst, kFirst, 8192, 1);
      const std::atomic<Heap> none = kEnd;
      EXPECT_EQ(witnesser.witness({values.data()}, kFirst, kEnd, none).proved_end, kEnd) << code << " on " << target;

      // No move reaches a rare value past every option, so a proposal above one must be refused.
      for (const Heap heap : {kEnd - 1, kFirst + 4096, kFirst + 77, kFirst}) {
        values[heap] = static_cast<ShortValue>(4 * std::bit_ceil(run.largest + 1));
        EXPECT_EQ(witnesser.witness({values.data()}, kFirst, kEnd, none).proved_end, heap) << code << " on " << target;
      }
    });
  }
}

// At a rare heap the proposal is too large, and often only the heap's own value lacks a witness.
TEST(Witnesser, RefusesAHeapThatLacksExactlyOneWitness) {
  constexpr Heap kFirst = 9000;
  for (const auto& [code, end] : {std::pair("0.6", 21'000), {"grundy", 30'000}, {"0.005", 20'000}, {"0.376", 40'000}}) {
    const OctalRules rules = rules_of(code);
    const Game parsed = Game::parse(code);
    SparseRun run = sparse_run(rules, end);
    const HistoryView history{run.values.data()};
    const Mask& mask = run.rare.mask;
    std::vector<std::pair<Heap, ShortValue>> proposals;
    for (Heap i = run.rare.count_below(kFirst + 1); i < run.rare.count() && proposals.size() < 12; ++i) {
      const Heap heap = run.rare.heaps[i];
      const Value proposal = SparseMex(rules, run.rare).propose(history, heap, std::bit_ceil(run.largest + 1));
      std::set<Value> lacking;
      for (Value value = 0; value < proposal; ++value) lacking.insert(value);
      for_each_move(parsed.rules(), heap, [&](std::span<const Heap> parts) {
        lacking.erase((parts.empty() ? 0 : history[parts[0]]) ^ (parts.size() < 2 ? 0 : history[parts[1]]));
        return true;
      });
      if (lacking.size() == 1) proposals.emplace_back(heap, proposal);
    }
    ASSERT_FALSE(proposals.empty()) << code;
    on_every_target([&, &game = code, last = Heap{end}](const std::string& target) {
      const Witnesser witnesser(rules, mask, history, kFirst, kFirst, 4096, 1);
      ASSERT_GT(witnesser.pivot_count(), 0) << game;
      const std::atomic<Heap> none = last;
      for (const auto& [heap, proposal] : proposals) {
        const Heap from = std::max(kFirst, heap - heap * heap % 4999);
        const ShortValue value = std::exchange(history[heap], proposal);
        EXPECT_EQ(witnesser.witness(history, from, std::min(heap + 700, last), none).proved_end, heap)
            << game << " on " << target;
        history[heap] = value;
        EXPECT_EQ(witnesser.witness(history, from, heap + 1, none).proved_end, heap + 1) << game << " on " << target;
      }
    });
  }
}

TEST(Witnesser, GoesStaleOnceTheValuesSpreadFarLess) {
  constexpr Heap kSize = 40'000;
  const OctalRules rules = rules_of("0.6");
  SparseRun run = sparse_run(rules, kSize);
  Witnesser witnesser(rules, run.rare.mask, {run.values.data()}, kSize, kSize, 8192, 1);
  const auto stale_after = [&](std::span<const ShortValue> batch) {
    for (int count = 0; count < 200; ++count) witnesser.note_batch(batch, 0);
    return witnesser.stale(kSize);
  };
  EXPECT_FALSE(stale_after(run.values));
  EXPECT_TRUE(stale_after(std::vector(kSize, run.values.back())));
}

}  // namespace
}  // namespace grundy
