#include "kernels/mex/search/useful_parts.h"

#include <gtest/gtest.h>

#include "tests/mex/reference.h"

namespace grundy {
namespace {

constexpr Heap kPartsEnd = 100'000;
constexpr Value kTopValue = 100;

bool is_chosen(const std::vector<Heap>& parts, Heap part) { return std::ranges::binary_search(parts, part); }

TEST(UsefulParts, AreDifferentPartsInRangeAndInOrder) {
  const OctalRules rules = rules_of("0.4");
  UsefulParts useful;
  for (const Heap end : {kPartsEnd, Heap{300}, Heap{2}, Heap{1}, Heap{0}, kPartsEnd}) {
    useful.note(std::vector<Find>{{1, 299, 1}, {250, 5000, 7}}, 1);
    const std::vector<Heap> parts = useful.choose(rules, end, kTopValue);
    EXPECT_EQ(parts.empty(), end <= 1);
    EXPECT_EQ(std::ranges::adjacent_find(parts, std::greater_equal()), parts.end());
    EXPECT_TRUE(parts.empty() || (parts.front() >= 1 && parts.back() < end));
  }
}

TEST(UsefulParts, TakeInBothPartsOfAFindUntilOthersHaveEarnedMore) {
  const OctalRules rules = rules_of("0.4");
  UsefulParts useful;
  useful.choose(rules, kPartsEnd, kTopValue);
  useful.note(std::vector<Find>{{123, 98'765, 1}}, 1);
  const std::vector<Heap> parts = useful.choose(rules, kPartsEnd, kTopValue);
  EXPECT_TRUE(is_chosen(parts, 123) && is_chosen(parts, 98'765));

  std::vector<Find> others;
  for (Heap part = 1000; part < 2000; ++part) others.push_back({part, kPartsEnd - 2 * part, 1});
  useful.note(others, UsefulParts::kSampledHeaps);
  EXPECT_FALSE(is_chosen(useful.choose(rules, kPartsEnd, kTopValue), 123));
}

TEST(UsefulParts, GrowWithTheValuesAndWithWhatIsLeftToFind) {
  const OctalRules rules = rules_of("0.4");
  const auto count_after = [&](Heap finds, Value largest) {
    UsefulParts useful;
    useful.choose(rules, kPartsEnd, kTopValue);
    useful.note(std::vector<Find>(finds, {1, 2, 1}), 1);
    return useful.choose(rules, kPartsEnd, largest).size();
  };
  EXPECT_GT(count_after(100, kTopValue), count_after(0, kTopValue) * 5 / 4);
  EXPECT_GT(count_after(0, 4 * kTopValue), count_after(0, kTopValue) * 3);
}

}  // namespace
}  // namespace grundy
