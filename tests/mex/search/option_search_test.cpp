// On made-up values, where many options have one split only.
#include "kernels/mex/search/option_search.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/mex/reference.h"
#include "tests/mex/search/split_options.h"

namespace grundy {
namespace {

TEST(OptionSearch, StrikesOnlyOptionsAndStopsOnlyAtAValueThatIsNone) {
  constexpr Heap kSize = 9000;
  std::mt19937 random(1);
  std::vector<ShortValue> values(kSize);
  for (ShortValue& value : values) value = random() % OpenValues::kLimit;
  const HistoryView whole{values.data()};
  const HistoryView forgetful{values.data(), 3000, 50'000};
  for (const std::string& code : {std::string("grundy"), std::string("0.44"), "0.4" + std::string(300, '0') + "4"}) {
    const OctalRules rules = rules_of(code);
    for (const SplitsInView& splits :
         {SplitsInView{rules, whole, kSize}, {rules, whole, 700}, {rules, forgetful, 56'000}}) {
      // Each heap asks for options, and for one value that is none, above which it asks for all.
      std::vector<Query> queries;
      std::vector<std::vector<bool>> options;
      std::vector<std::vector<std::uint64_t>> asked;
      std::vector<Value> absent;
      for (const Heap past : {-320, -256, -192, -129, -128, -90, -65, -64, -1, 0, 1, 63}) {
        const std::vector<bool>& reached = options.emplace_back(split_options(splits, splits.known_end + past));
        queries.push_back({splits.known_end + past, {}});
        absent.push_back(std::find(reached.begin() + random() % 30'000, reached.end(), false) - reached.begin());
        std::vector<std::uint64_t>& words = asked.emplace_back(absent.back() / 64 + 2);
        for (Value value = 0; value < 64 * words.size(); ++value) {
          words[value / 64] |= std::uint64_t{value >= absent.back() || (reached[value] && value % 3 == 0)}
                               << value % 64;
        }
      }

      on_every_target([&](const std::string& target) {
        OptionSearch search;
        for (const bool marks_first : {false, true}) {  // the second turn has a learnt order
          std::vector<std::vector<std::uint64_t>> open = asked;
          for (std::size_t i = 0; i < queries.size(); ++i) queries[i].open = open[i];
          if (marks_first) search.mark(splits, queries, 500);
          search.search(splits, queries);
          for (std::size_t i = 0; i < queries.size(); ++i) {
            EXPECT_EQ(lowest_of(open[i]), absent[i]) << code << " at " << queries[i].heap << " on " << target;
            for (Value value = absent[i]; value < 64 * open[i].size(); ++value) {
              EXPECT_TRUE(options[i][value] || has_bit(open[i], value)) << code << " on " << target;
            }
          }
        }
      });
    }
  }
}

// A lone split must be found wherever it lies, for the tiles start at a different part for each heap.
TEST(OptionSearch, FindsASplitAtEachEdgeOfATileAndNamesIt) {
  constexpr Heap kHeaps = 200;
  constexpr Heap kSize = 4 * kTileSplits + 100;
  const OctalRules rules = rules_of("0.4");
  on_every_target([&](const std::string& target) {
    OptionSearch search;
    for (const Heap part :
         {Heap{1}, kTileSplits - 63, kTileSplits - 31, kTileSplits, kTileSplits + 1, 2 * kTileSplits - 51}) {
      std::vector<ShortValue> values(kSize);
      values[part] = 5;
      std::vector<std::array<std::uint64_t, 2>> sets(kHeaps, {1 << 5 | 1 << 21 | 1 << 22, 0});
      std::vector<Find> finds;
      std::vector<Query> queries;
      queries.reserve(kHeaps);
      for (auto& [open, absent] : sets)
        queries.push_back({kSize - kHeaps + std::ssize(queries), {&open, 1}, {&absent, 1}, &finds});
      search.search({rules, {values.data()}, kSize}, queries);

      SCOPED_TRACE(std::to_string(part) + " on " + target);
      for (const auto& [open, absent] : sets) EXPECT_TRUE(open == (1 << 21 | 1 << 22) && absent == open);
      EXPECT_EQ(std::ranges::count(finds, part, &Find::part), kHeaps);
      EXPECT_EQ(std::ssize(finds), kHeaps);
    }
  });
}

TEST(OptionSearch, TriesFirstWhereItLastSucceeded) {
  constexpr Heap kSize = 200'000;
  constexpr Heap kPart = 70'001;
  const OctalRules rules = rules_of("0.4");
  std::vector<ShortValue> values(kSize);
  values[kPart] = 5;
  OptionSearch search;
  const auto effort_at = [&](Heap heap) {
    std::uint64_t open = 1 << 5;
    const Query query{heap, {&open, 1}};
    search.search({rules, {values.data()}, kSize}, {&query, 1});
    EXPECT_EQ(open, 0);
    return search.take_effort();
  };
  const OptionSearch::Effort first = effort_at(kSize - 1);
  EXPECT_GE(first.deepest, kPart);
  EXPECT_GE(first.splits, kPart);
  EXPECT_EQ(effort_at(kSize).splits, kTileSplits);
}

}  // namespace
}  // namespace grundy
