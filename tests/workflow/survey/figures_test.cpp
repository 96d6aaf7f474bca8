#include "workflow/survey/figures.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/period/held_values.h"

namespace grundy {
namespace {

// Some values, and then a cycle for ever.
class Lasso : public ValueSource {
 public:
  Lasso(std::vector<Value> start, std::vector<Value> cycle) : start_(std::move(start)), cycle_(std::move(cycle)) {}

  Value at(Heap heap) const {
    return heap < std::ssize(start_) ? start_[heap] : cycle_[(heap - start_.size()) % cycle_.size()];
  }

  void read(Heap first, std::span<Value> values) override {
    for (Value& value : values) value = at(first++);
    heaps_read += std::ssize(values);
  }

  std::vector<Value> shifted(Heap shift, Heap size) const {
    std::vector<Value> values(size);
    for (Heap heap = shift; heap < size; ++heap) values[heap] = at(heap - shift);
    return values;
  }

  Heap heaps_read = 0;

 private:
  std::vector<Value> start_;
  std::vector<Value> cycle_;
};

Heap preperiod_of(const std::vector<Value>& values, Heap period) {
  Heap heap = std::ssize(values) - period;
  while (heap > 0 && values[heap - 1] == values[heap - 1 + period]) --heap;
  return heap;
}

RunSummary run_of(const Lasso& lasso, Heap size, std::optional<Heap> period) {
  RunSummary run(Game::parse("0.6"));
  run.statistics.append(lasso.shifted(0, size));
  if (period) {
    Proof& proof = run.proof.emplace();
    proof.period = *period;
    proof.preperiod = preperiod_of(lasso.shifted(0, 200), *period);
  }
  return run;
}

// Odd values are common, so that most sequences have a sparse space.
std::vector<Value> random_values(std::mt19937& random, std::size_t size) {
  std::vector<Value> values(size);
  const unsigned kinds = 1 + random() % 12;
  for (Value& value : values) value = (random() % kinds) | (kinds > 2 && random() % 8 != 0 ? 1 : 0);
  return values;
}

std::string text_of(const std::optional<RareHeaps>& rare) {
  if (!rare) return "none";
  return testing::PrintToString(std::tuple(rare->mask.bits, rare->mask.phase, rare->count, rare->last));
}

TEST(FormFigures, EqualThoseOfTheValuesWrittenOut) {
  std::mt19937 random(1);
  const Game game = Game::parse("0.6");
  for (int trial = 0; trial < 3000; ++trial) {
    SCOPED_TRACE(trial);
    const Heap period = 1 + random() % 9;
    std::vector<Value> start = random_values(random, random() % 3 == 0 ? 0 : random() % 60);
    Lasso lasso(std::move(start), random_values(random, period));
    const bool solved = random() % 2 == 0;
    const Heap size = 70 + random() % 30;
    const Heap to = random() % (trial % 2 == 0 ? 110 : 400);
    const Heap shift = random() % 6;
    const RunSummary run = run_of(lasso, size, solved ? std::optional(period) : std::nullopt);

    FormFigures of_form(run, lasso, to);
    const Figures figures = of_form.of(game, shift);
    ASSERT_EQ(figures.last_heap, solved ? to : std::min(to, size - 1 + shift));
    Statistics expected;
    expected.append(lasso.shifted(shift, figures.last_heap + 1));
    if (trial % 10 == 0) {
      HeldValues written(lasso.shifted(shift, figures.last_heap + 1));
      of_form.recent(shift + 1);  // must not be taken for the next
      ASSERT_EQ(of_form.recent(shift), recent_values(written, written.size()));
    }
    ASSERT_EQ(figures.signature, expected.signature);
    ASSERT_EQ(figures.max_value, expected.max_value());
    ASSERT_EQ(figures.max_heap, expected.max_heap());
    ASSERT_EQ(text_of(figures.rare), text_of(expected.rare(game)));
    ASSERT_EQ(figures.proof.value_or(Proof{}).preperiod, solved ? preperiod_of(lasso.shifted(shift, 200), period) : 0);
  }
}

TEST(FormFigures, ReachTheLargestHeapFromOnePeriod) {
  Lasso lasso({0, 9, 2}, {1, 3, 5, 7, 1});
  const Figures figures = FormFigures(run_of(lasso, 20, 5), lasso, kMaxHeap).of(Game::parse("0.6"), 2);
  EXPECT_LT(lasso.heaps_read, 20);
  EXPECT_EQ(figures.last_heap, kMaxHeap);
  EXPECT_EQ(figures.max_heap, 3);
  EXPECT_EQ(text_of(figures.rare), text_of(RareHeaps{{1, std::nullopt}, 4, 4}));
}

}  // namespace
}  // namespace grundy
