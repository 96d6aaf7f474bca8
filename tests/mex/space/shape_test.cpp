#include "kernels/mex/space/shape.h"

#include <gtest/gtest.h>

namespace grundy {
namespace {

TEST(Shape, ChoosesByCostRareHeapsAndMemory) {
  const RungCosts costs{Cost{100, 1e6, 0}, Cost{200, 1e4, 5000}, Cost{1000, 0, 0}};
  EXPECT_EQ(Shape{}.cheapest(costs, Rung::kScalar), Rung::kPlanes);
  EXPECT_EQ((Shape{.recent = {}, .gap = 500}.cheapest(costs, Rung::kPlanes)), Rung::kSlots);
  EXPECT_EQ((Shape{.recent = {}, .gap = 500, .spare_bytes = 4999}.cheapest(costs, Rung::kSlots)), Rung::kScalar);
}

TEST(Shape, KeepsTheRungInUseAgainstOneThatIsBarelyCheaper) {
  const RungCosts costs{Cost{100}, Cost{105}, Cost{1000}};
  for (const Rung in_use : {Rung::kPlanes, Rung::kSlots}) EXPECT_EQ(Shape{}.cheapest(costs, in_use), in_use);
}

TEST(Shape, IsNotSwayedByOneLargeValue) {
  std::vector<ShortValue> values(100'000, 50);
  values[0] = 1000;
  EXPECT_NEAR(Shape{values}.typical_largest(), 50, 30);
}

}  // namespace
}  // namespace grundy
