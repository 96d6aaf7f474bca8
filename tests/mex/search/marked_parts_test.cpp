#include "kernels/mex/search/marked_parts.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "tests/mex/reference.h"
#include "tests/mex/search/split_options.h"

namespace grundy {
namespace {

// The values are made up, so most options have one split only. The heaps from kKnown on hold values that must not be
// read.
TEST(MarkedParts, StrikeOnlyOptionsAndNearlyAllThatTheirPartsGive) {
  constexpr Heap kKnown = 900;
  constexpr Heap kHeaps = 43;
  constexpr Value kBound = 4096;
  std::mt19937 random(1);
  std::vector<ShortValue> values(kKnown + kHeaps + 8);
  for (ShortValue& value : values) value = random() % kBound;
  std::vector<Heap> parts(kKnown - 1);
  std::iota(parts.begin(), parts.end(), 1);
  const MarkedParts marked(parts, values.data());
  for (const std::string& code : {std::string("grundy"), std::string("0.44"), "0.4" + std::string(300, '0') + "4",
                                  "4." + std::string(920, '0') + "4"}) {
    const OctalRules rules = rules_of(code);
    const SplitsInView splits{rules, {values.data()}, kKnown};
    on_every_target([&](const std::string& target) {
      std::vector open(kHeaps, std::vector(kBound / 64, ~std::uint64_t{0}));
      std::vector<Query> queries;
      queries.reserve(kHeaps);
      for (auto& words : open) queries.push_back({kKnown + std::ssize(queries), words});
      marked.mark(splits, queries);
      for (const Query& query : queries) {
        const std::vector<bool> options = split_options(splits, query.heap);
        Heap missed = 0;
        for (Value value = 0; value < kBound; ++value) {
          ASSERT_TRUE(options[value] || has_bit(query.open, value)) << code << " at " << query.heap << " on " << target;
          missed += options[value] && has_bit(query.open, value) ? 1 : 0;
        }
        EXPECT_LE(missed, 8 * std::ssize(rules.leave_two)) << code << " at " << query.heap << " on " << target;
      }
    });
  }
}

}  // namespace
}  // namespace grundy
