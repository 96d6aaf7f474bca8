// The model behind forecasts, without the clock.
#include <gtest/gtest.h>

#include "kernels/sequence/sequence.h"

namespace grundy {
namespace {

constexpr Heap kFarHeap = Heap{1} << 40;

std::unique_ptr<Sequence> sequence_to(const char* game, Heap end, const Settings& settings = {}) {
  auto sequence = std::make_unique<Sequence>(Game::parse(game), settings);
  sequence->extend_to(end);
  return sequence;
}

double slowing(const Sequence& sequence, Heap heap, Course course) {
  return sequence.load_at(heap, 1, course).cycles / sequence.load_at(sequence.size(), 1, course).cycles;
}

TEST(Load, OfASettledGameStaysFlat) {
  const auto sequence = sequence_to("0.167", 50'000);
  ASSERT_TRUE(sequence->settled());
  EXPECT_DOUBLE_EQ(slowing(*sequence, kMaxHeap, Course::kUnchanged), 1);
  EXPECT_EQ(sequence->load_at(1 << 20, 1, Course::kUnchanged).heaps_to_resume, 1 << 20);
  EXPECT_EQ(sequence->load_at(kFarHeap, 1, Course::kUnchanged).heaps_to_resume, 2 * Thresholds{}.shortest_window);
  EXPECT_NEAR(sequence->load_at(kFarHeap, 1, Course::kUnchanged).bytes, 2.0 * Thresholds{}.whole_history, 1e6);
}

TEST(Load, OfASettledGameKeepsWithinACap) {
  const auto sequence = sequence_to("0.167", 50'000, {.memory_bytes = 2 << 20});
  EXPECT_LE(sequence->load_at(kFarHeap, 1, Course::kUnchanged).bytes, 2 << 20);
}

TEST(Load, OfAWideGameGrowsWithTheHeapUnlessItCalms) {
  const auto sequence = sequence_to("0.06", 10'000);
  ASSERT_FALSE(sequence->settled());
  EXPECT_NEAR(slowing(*sequence, 2 * kFarHeap, Course::kUnchanged) / slowing(*sequence, kFarHeap, Course::kUnchanged),
              2, 0.01);
  EXPECT_EQ(slowing(*sequence, 30'000, Course::kCalming), slowing(*sequence, 30'000, Course::kUnchanged));
  EXPECT_EQ(slowing(*sequence, kMaxHeap, Course::kCalming), slowing(*sequence, kFarHeap, Course::kCalming));

  const Load one = sequence->load_at(kFarHeap, 1, Course::kUnchanged);
  EXPECT_EQ(one.bytes, 2.0 * kFarHeap);
  EXPECT_DOUBLE_EQ(sequence->load_at(kFarHeap, 64, Course::kUnchanged).cycles, one.cycles / 64);
}

TEST(Load, OfTheGeneralEngineFollowsItsMovesAndValues) {
  const auto nim = sequence_to("nim", 10'000);
  EXPECT_EQ(slowing(*nim, kFarHeap, Course::kUnchanged), 1);
  EXPECT_NEAR(nim->load_at(1'000'000, 1, Course::kUnchanged).different_values, 1e6, 1e4);
  EXPECT_NEAR(slowing(*sequence_to("lasker", 1000), 10'000, Course::kUnchanged), 10, 0.01);
  EXPECT_GT(slowing(*sequence_to("0.7F", 500), 5000, Course::kUnchanged), 20);
}

RareList every(Heap step, Heap end) {
  RareList rare;
  for (Heap heap = step; heap < end; heap += step) rare.heaps.push_back(heap);
  return rare;
}

TEST(RareTrend, KeepsItsDensityOrDiesOut) {
  const RareList rare = every(10, 80'000);
  const RareTrend unchanged = rare_trend(rare, 80'000, 1'000'000, Course::kUnchanged);
  EXPECT_NEAR(unchanged.count, 100'000, 10);
  EXPECT_NEAR(unchanged.density, 0.1, 1e-6);
  EXPECT_EQ(unchanged.last, 1'000'000);

  const RareTrend calm = rare_trend(rare, 80'000, kMaxHeap + 1, Course::kCalming);
  EXPECT_EQ(calm.density, 0);
  EXPECT_GT(calm.count, rare.count());
  EXPECT_LT(calm.count, unchanged.count);
}

TEST(RareTrend, TakesALateFewForNoTrend) {
  RareList rare = every(10, 10'000);
  rare.heaps.insert(rare.heaps.end(), {900'000, 900'001});
  const RareTrend trend = rare_trend(rare, 1'000'000, kFarHeap, Course::kUnchanged);
  EXPECT_EQ(trend.count, rare.count());
  EXPECT_EQ(trend.last, rare.last());
  EXPECT_EQ(rare_trend({}, 1, kFarHeap, Course::kUnchanged).count, 0);
}

}  // namespace
}  // namespace grundy
