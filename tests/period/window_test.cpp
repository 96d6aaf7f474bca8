// The window theorem on real games, and what the engine tells it. The checkers judge every claim.
#include <gtest/gtest.h>

#include <memory>
#include <random>
#include <utility>

#include "kernels/check/certificate_check.h"
#include "kernels/guide/learning_guide.h"
#include "kernels/period/repeats.h"
#include "kernels/period/theorems.h"
#include "kernels/period/window_proof.h"
#include "tests/period/codes.h"
#include "tests/period/held_values.h"

namespace grundy {
namespace {

// Only the planes record their witnesses, so they start as early as they can.
Settings early_planes() {
  Settings settings;
  settings.thresholds.propose_from = 256;
  settings.thresholds.always_propose = true;
  return settings;
}

// A run that keeps its values, and can be resumed as from a checkpoint.
struct Resumable : Archive {
  Resumable(const std::string& code, Settings given)
      : game(Game::parse(code)), settings(std::move(given)), sequence(std::make_unique<Sequence>(game, settings)) {}

  void read(Heap first, std::span<Value> into) override { values.read(first, into); }
  std::vector<Range> stored() const override { return {{0, values.size()}}; }

  void advance(Heap end) {
    const Heap first = sequence->size();
    sequence->advance(end);
    values.held.resize(sequence->size());
    sequence->read(first, std::span(values.held).subspan(first));
  }

  void resume() { sequence = std::make_unique<Sequence>(game, settings, this, sequence->state()); }

  // Throws Refuted.
  void check(const WindowHypotheses& claim) {
    std::vector<ParityCounts> counts(std::ranges::max(values.held) + 1);
    for (Heap heap = 0; heap < values.size(); ++heap) ++counts[values.held[heap]][heap % 2];
    RangeChecker checker(game, values, values.size(), {counts},
                         {.hypotheses = claim, .guide = make_guide(1), .least_depth = 64});
    checker.check(claim.concerned());
  }

  void check(const Proof& proof) {
    check_certificate(game, proof, values, values, values.size());
    check(hypotheses_of(game, proof).value_or(WindowHypotheses{}));
  }

  Game game;
  Settings settings;
  HeldValues values;
  std::unique_ptr<Sequence> sequence;
};

// False unless both theorems prove a period. The candidate comes from the window alone.
bool theorems_agree(const std::string& code) {
  SCOPED_TRACE(code);
  constexpr Heap kSize = 6000;
  Resumable run(code, early_planes());
  while (run.values.size() < kSize) {
    run.advance(kSize);
    // Rare heaps that keep coming leave no room for a window, and slow the planes down.
    const auto space = run.sequence->state().space;
    if (run.values.size() > 500 && (!space || space->last_rare > run.values.size() * 3 / 4)) return false;
  }
  const SequenceState state = run.sequence->state();
  if (!state.space) return false;
  const Coverage coverage = coverage_of(run.game).value_or(Coverage{});
  const Heap length = proof_length(*state.space, coverage.most_removed);
  const auto shift = smallest_shift(run.values, kSize, length, kSize - length);
  if (!shift || !window_theorem_applies(state, coverage.most_removed, *shift)) return false;

  WindowProgress progress;
  const Proof by_window = prove_by_window(run.values, state, coverage.most_removed, *shift, progress).value_or(Proof{});
  EXPECT_NO_THROW(run.check(by_window));
  while (run.values.size() < 2 * kSize) run.advance(2 * kSize);
  const Proof by_history = prove_by_history(coverage, run.values, 2 * kSize).value_or(Proof{});
  EXPECT_EQ(by_window.period, by_history.period);
  EXPECT_EQ(by_window.preperiod, by_history.preperiod);
  return true;
}

TEST(Window, AgreesWithGuyAndSmithOnAllThreeDigitCodes) {
  int both = 0;
  for (int number = 0; number < 1024; ++number) both += theorems_agree(three_digit_code(number)) ? 1 : 0;
  EXPECT_GT(both, 100);
  RecordProperty("both", both);
}

TEST(Window, AgreesWithGuyAndSmithOnRandomCodes) {
  std::mt19937 random(8);
  std::array<int, 3> both{};
  for (int trial = 0; trial < 100; ++trial) {
    both[0] += theorems_agree(random_code(random, kOctalDigits) + "5") ? 1 : 0;
    both[1] += theorems_agree(random_code(random, kUnequalDigits) + "5!") ? 1 : 0;
    both[2] += theorems_agree(random_code(random, kOctalDigits) + "[1]") ? 1 : 0;
  }
  for (const int count : both) EXPECT_GT(count, 0) << testing::PrintToString(both);
  RecordProperty("both", testing::PrintToString(both));
}

// These games change their masks, outgrow them, and have late rare heaps.
TEST(Window, TheEnginesRecordsHoldThroughResumesAndNewMasks) {
  std::mt19937 random(9);
  int checked = 0;
  int new_masks = 0;
  for (const char* code : {"grundy", "0.6", "0.104", "0.106", "0.127", "0.161", "0.167", "0.354", "0.376", "0.454",
                           "0.56", "4.064", "4.404", "0.6[1]", "couples"}) {
    SCOPED_TRACE(code);
    Resumable run(code, early_planes());
    const OctalRules rules = as_octal(run.game).value_or(OctalRules{});
    std::optional<Mask> mask;
    for (Heap end = 300; end < 30'000; end += 1 + static_cast<Heap>(random() % end)) {
      while (run.values.size() < end) run.advance(end);
      if (random() % 2 == 0) run.resume();
      const std::optional<SparseSpace> space = run.sequence->state().space;
      if (!space) continue;
      new_masks += std::exchange(mask, space->mask).value_or(space->mask) != space->mask ? 1 : 0;
      const Classes classes{space->mask.bits, space->mask.phase};
      ASSERT_TRUE(classes.suit(rules));
      for (Heap heap = space->last_rare + 1; heap < end; ++heap) {
        ASSERT_FALSE(classes.is_rare(heap, run.values.held[heap])) << heap;
      }
      const Heap depth = proof_length(*space, 0);
      const Range witnessed{std::max(space->since, 2 * depth), end};
      if (witnessed.size() <= 0) continue;
      ASSERT_NO_THROW(run.check(WindowHypotheses{classes, depth, witnessed})) << end;
      ++checked;
    }
  }
  EXPECT_GT(checked, 20);
  EXPECT_GT(new_masks, 0);
}

// Periods from Achim Flammenkamp's tables.
TEST(Window, ProvesPublishedPeriodsWithMostValuesForgotten) {
  for (const auto& [code, period, preperiod] :
       {std::tuple{"0.16", 149'459, 105'351}, {"0.56", 144, 326'640}, {"4.064", 16'132, 94'272}}) {
    SCOPED_TRACE(code);
    Settings settings = early_planes();
    settings.thresholds.whole_history = settings.thresholds.shortest_window = 1 << 12;
    Resumable run(code, settings);
    SearchState saved;
    std::optional<Proof> proof;
    for (int batch = 0; !proof && run.values.size() < (preperiod + period) * 3 / 2; ++batch) {
      if (batch % 8 == 0) run.resume();
      run.advance(PeriodSearch::next_stop(run.values.size()));
      PeriodSearch search(run.game, saved);
      search.update(*run.sequence, run.sequence->state());
      saved = search.save();
      proof = search.proof();
    }
    const Proof found = proof.value_or(Proof{});
    ASSERT_EQ(found.theorem, Theorem::kWindow);
    EXPECT_EQ(found.period, period);
    EXPECT_EQ(found.preperiod, preperiod);
    EXPECT_NO_THROW(run.check(found));
  }
}

}  // namespace
}  // namespace grundy
