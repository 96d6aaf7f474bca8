#include <gtest/gtest.h>

#include "kernels/check/certificate_check.h"
#include "kernels/mex/space/mask.h"
#include "tests/check/computed.h"

namespace grundy {
namespace {

TEST(Definition, GivesEveryValue) {
  for (const char* code : {"grundy", "0.77", "0.106", "4.404", "0.6[1]", "couples", "sub:2,5,70", "0.7!6!"}) {
    Computed run(code, 9000);
    const OctalRules rules = as_octal(run.game).value_or(OctalRules{});
    for (Heap heap = 0; heap < 9000; heap += 1 + heap / 40) {
      const Value value = run.values.held[heap];
      ASSERT_EQ(value_by_all_splits(rules, run.values, heap, 5000, {}), value) << code << ' ' << heap;
      ASSERT_EQ(value_by_all_moves(run.game.rules(), std::span(run.values.held).first(heap), 5000, {}), value);
    }
  }
}

TEST(Classes, AreAsGoodAsTheEngines) {
  for (const char* code : {"grundy", "0.106", "0.104", "0.167", "0.06"}) {
    const Computed run(code, 5000);
    const OctalRules rules = as_octal(run.game).value_or(OctalRules{});
    EXPECT_EQ(count_rare(choose_classes(rules, run.counts), run.counts),
              best_mask(run.counts, allowed_phase(rules)).rare_count)
        << code;
  }
}

// A certificate whose ranges and signatures fit its claim, true or not.
Proof forge(Computed& run, Heap period, Heap preperiod, Range earlier, std::optional<WindowClaim> window = {}) {
  const auto sign = [&](Heap first) {
    return SignedRange{{first, first + earlier.size()},
                       checksum(0, std::span(run.values.held).subspan(first, earlier.size()))};
  };
  return {.theorem = window ? Theorem::kWindow : Theorem::kGuySmith,
          .period = period,
          .preperiod = preperiod,
          .basis = sign(earlier.first + period),
          .earlier = sign(earlier.first),
          .window = window};
}

bool accepted(Computed& run, const Proof& certificate) {
  try {
    return !check_certificate(run.game, certificate, run.values, run.values, run.values.size()).empty();
  } catch (const Refuted&) {
    return false;
  }
}

TEST(Certificate, OnlyTheTrueClaimIsAccepted) {
  Computed kayles("0.77", 600);
  const WindowClaim terms{1, std::nullopt, 100};
  for (Heap period = 1; period <= 36; ++period) {
    for (Heap start = 1; start <= 100; ++start) {
      const bool right = period == 12 && start == 71;
      ASSERT_EQ(accepted(kayles, forge(kayles, period, start, {start, 2 * start + period + 2})), right);
      ASSERT_EQ(accepted(kayles, forge(kayles, period, start, {400, 500}, terms)), right) << period << ' ' << start;
    }
  }
}

TEST(Certificate, AlterationsAreRejected) {
  Computed kayles("0.77", 600);
  Proof sound = forge(kayles, 12, 71, {71, 156});
  sound.exceptions = 14;
  ASSERT_TRUE(accepted(kayles, sound));
  for (const auto& alter : std::vector<void (*)(Proof&)>{
           [](Proof& c) { c.period = 24; }, [](Proof& c) { c.preperiod = 70; },
           [](Proof& c) { c.preperiod = kMaxHeap; }, [](Proof& c) { c.exceptions = 13; },
           [](Proof& c) { c.earlier.signature ^= 1; }, [](Proof& c) { c.basis.signature ^= 1; },
           [](Proof& c) { c.basis.signature = c.earlier.signature = 0; },
           [](Proof& c) { c.theorem = Theorem::kUnequalParts; }, [](Proof& c) { c.theorem = Theorem::kWindow; }}) {
    Proof altered = sound;
    alter(altered);
    EXPECT_FALSE(accepted(kayles, altered));
  }
  EXPECT_FALSE(accepted(kayles, forge(kayles, 12, 71, {71, 155})));
  EXPECT_FALSE(accepted(kayles, forge(kayles, 12, 71, {100, 200}, WindowClaim{1, std::nullopt, 100})));
  EXPECT_FALSE(accepted(kayles, forge(kayles, 12, 71, {400, 500}, WindowClaim{1, 0, 100})));

  // Heaps 3 to 12 of Grundy's Game have period 3, which the form for ordinary splits would accept.
  Computed grundy("grundy", 100);
  EXPECT_FALSE(accepted(grundy, forge(grundy, 3, 3, {3, 9})));
}

}  // namespace
}  // namespace grundy
