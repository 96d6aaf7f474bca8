// The definition against known values, and the scalar method against the definition.
#include <gtest/gtest.h>

#include <iostream>

#include "kernels/mex/space/definition.h"
#include "kernels/mex/space/dense_index.h"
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

TEST(DenseIndex, CountsTheRareValuesBelowAnyValue) {
  for (const Mask& mask : {Mask{0xff, std::nullopt}, {0xf4, std::nullopt}, {0xe2, 1}, {0xf0, 0}}) {
    for (const Heap heap : {6, 7}) {
      Value rare = 0;
      for (Value value = 0; value < 256; ++value) {
        ASSERT_EQ(DenseIndex(mask).rare_below(heap, value), rare);
        if (mask.is_common(heap, value)) continue;
        ASSERT_EQ(DenseIndex(mask).rare_value(heap, rare++), value);
      }
    }
  }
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

}  // namespace
}  // namespace grundy
