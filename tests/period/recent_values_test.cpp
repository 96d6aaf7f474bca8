#include "kernels/period/recent_values.h"

#include <gtest/gtest.h>

#include <random>

#include "kernels/period/lag_counts.h"
#include "tests/mex/reference.h"
#include "tests/period/held_values.h"

namespace grundy {
namespace {

TEST(LagCounts, AreThoseOfAPlainLoopOnEveryTarget) {
  std::mt19937 random(1);
  // Equal items would overflow a lane that counted too long, and 256 is the first that does not fit a byte.
  for (const auto& [size, longest, scale] :
       {std::tuple(2, 1, 1), {33'000, 3, 0}, {700, 350, 1}, {700, 256, 128}, {999, 127, 21'845}, {17'000, 5, 256}}) {
    std::vector<std::uint16_t> items(size);
    for (std::uint16_t& item : items) item = random() % 3 * scale;
    std::vector<std::uint32_t> expected(longest + 1);
    for (int lag = 0; lag <= longest; ++lag) {
      for (int i = lag; i < size; ++i) expected[lag] += items[i] == items[i - lag] ? 1 : 0;
    }
    const Heap last_lag = longest;
    on_every_target([&](const std::string& target) {
      EXPECT_EQ(count_equal_pairs(items, last_lag), expected) << target << ' ' << items.size();
    });
  }
}

TEST(RecentValues, GiveTheSmallestBestLagAndRoundItsShareDown) {
  HeldValues values({9, 1 << 30, 0, 7, 1 << 30, 0, 7, 1 << 30, 0});
  EXPECT_EQ(recent_values(values, 9), (RecentValues{3, 0.8333, 4}));
  EXPECT_EQ(recent_values(values, 6), (RecentValues{3, 0.6666, 4}));
  EXPECT_EQ(recent_values(values, 4), (RecentValues{1, 0, 4}));
  EXPECT_EQ(recent_values(values, 1), std::nullopt);
}

}  // namespace
}  // namespace grundy
