#include "kernels/mex/witness/witnesser.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "kernels/mex/witness/pivot_sieve.h"
#include "kernels/rules/rules.h"
#include "tests/mex/reference.h"

namespace grundy {
namespace {

// Calls `check` with a witnesser of each rung, on every target, for the heaps from `first` on.
template <class Check>
void with_every_witnesser(const OctalRules& rules, SparseRun& run, Heap first, Check check) {
  on_every_target([&](const std::string& target) {
    for (const Rung rung : {Rung::kPlanes, Rung::kSlots}) {
      SCOPED_TRACE(target + ", rung " + std::to_string(static_cast<int>(rung)));
      Witnesser witnesser(rules, run.rare.mask, 1);
      witnesser.adapt({.recent = std::span(run.values).first(first), .forced = rung}, first);
      witnesser.start({run.values.data()}, first, first);
      EXPECT_GT(witnesser.depth(), 1000);
      check(witnesser);
    }
  });
}

TEST(Witnesser, AcceptsTrueValuesAndStopsAtTheFirstThatIsTooLarge) {
  constexpr Heap kFirst = 30'001;
  constexpr Heap kEnd = 35'000;
  for (const char* code : {"0.106", "0.167", "0.6"}) {
    const OctalRules rules = rules_of(code);
    SparseRun run = sparse_run(rules, kEnd);
    ASSERT_LT(run.rare.last(), kFirst) << code;
    with_every_witnesser(rules, run, kFirst, [&](const Witnesser& witnesser) {
      std::vector<ShortValue> values = run.values;
      const std::atomic<Heap> none = kEnd;
      EXPECT_EQ(witnesser.witness({values.data()}, {kFirst, kEnd}, none).proved_end, kEnd) << code;

      // No move reaches a rare value past every option, so a proposal above one must be refused.
      for (const auto& [heap, index] :
           {std::pair(kEnd - 1, 1024), {kFirst + 4096, 3000}, {kFirst + 77, 32'767}, {kFirst, 512}}) {
        values[heap] = static_cast<ShortValue>(DenseIndex(run.rare.mask).common_value(heap, index));
        EXPECT_EQ(witnesser.witness({values.data()}, {kFirst, kEnd}, none).proved_end, heap) << code;
      }
    });
  }
}

// At a rare heap the proposal is too large, and often only the heap's own value lacks a witness.
TEST(Witnesser, RefusesAHeapThatLacksExactlyOneWitness) {
  constexpr Heap kFirst = 9000;
  for (const auto& [code, end] : {std::pair("0.6", 21'000), {"grundy", 30'000}, {"0.005", 20'000}, {"0.376", 40'000}}) {
    const OctalRules rules = rules_of(code);
    const Game parsed = Game::parse(code);
    SparseRun run = sparse_run(rules, end);
    const HistoryView history{run.values.data()};
    std::vector<std::pair<Heap, ShortValue>> proposals;
    for (Heap i = run.rare.count_below(kFirst + 1); i < run.rare.count() && proposals.size() < 12; ++i) {
      const Heap heap = run.rare.heaps[i];
      const Value proposal = SparseMex(rules, run.rare).propose(history, heap, std::bit_ceil(run.largest + 1));
      std::set<Value> lacking;
      for (Value value = 0; value < proposal; ++value) lacking.insert(value);
      for_each_move(parsed.rules(), heap, [&](std::span<const Heap> parts) {
        lacking.erase((parts.empty() ? 0 : history[parts[0]]) ^ (parts.size() < 2 ? 0 : history[parts[1]]));
        return true;
      });
      if (lacking.size() == 1) proposals.emplace_back(heap, proposal);
    }
    ASSERT_FALSE(proposals.empty()) << code;
    with_every_witnesser(rules, run, kFirst, [&, &game = code, last = Heap{end}](const Witnesser& witnesser) {
      const std::atomic<Heap> none = last;
      for (const auto& [heap, proposal] : proposals) {
        const Heap from = std::max(kFirst, heap - heap * heap % 1999);
        const ShortValue value = std::exchange(history[heap], proposal);
        const Witnessed refused = witnesser.witness(history, {from, std::min(heap + 700, last)}, none);
        EXPECT_EQ(refused.proved_end, heap) << game;
        EXPECT_EQ(refused.lacking, value) << game;
        history[heap] = value;
      }
    });
  }
}

// Made-up values, whose options include every value below `kBound` but one.
TEST(Witnesser, FindsTheOneLackingValueAmongThousands) {
  constexpr Heap kHeap = 400'000;
  constexpr Value kBound = 8192;
  constexpr Value kLacking = 7000;
  const OctalRules rules = rules_of("0.4");
  std::mt19937 random(1);
  SparseRun run{std::vector<ShortValue>(kHeap + 1), {Mask{1, std::nullopt}, {}, {}}};
  for (ShortValue& value : run.values) value = random() % kBound | 1;
  for (Heap part = 1; part < kHeap / 2; ++part) {
    if ((run.values[part] ^ run.values[kHeap - 1 - part]) == kLacking) run.values[part] ^= 2;
  }
  with_every_witnesser(rules, run, 9000, [&](const Witnesser& witnesser) {
    const std::atomic<Heap> none = kHeap + 1;
    for (const Value proposal : {kLacking - 1, kLacking + 1, kBound - 1}) {
      run.values[kHeap] = proposal;
      const Witnessed result = witnesser.witness({run.values.data()}, {kHeap, kHeap + 1}, none);
      EXPECT_EQ(result.proved_end, proposal < kLacking ? kHeap + 1 : kHeap);
      EXPECT_EQ(result.lacking, proposal < kLacking ? std::nullopt : std::optional(kLacking));
    }
  });
}

// 0.364 is such a game: its values reach 430, but two dozen of them cover most heaps.
TEST(Witnesser, TakesPivotsForLargeValuesIfFewAreFrequent) {
  constexpr Heap kSize = Heap{1} << 24;
  constexpr Value kLargest = 431;
  const OctalRules rules = rules_of("0.364");
  std::mt19937 random(3);
  const auto takes_pivots = [&](Value different) {
    std::vector<ShortValue> recent(kCountedHeaps);
    for (ShortValue& value : recent) value = kLargest - 2 * (random() % different);
    Witnesser witnesser(rules, {1, std::nullopt}, 1);
    witnesser.adapt({.recent = recent, .forced = Rung::kPlanes}, kSize);
    const double pivots = witnesser.cost().heap;
    witnesser.adapt({.recent = recent, .forced = Rung::kSlots}, kSize);
    witnesser.adapt({.recent = recent}, kSize);
    return witnesser.cost().heap == pivots;
  };
  EXPECT_TRUE(takes_pivots(32));
  EXPECT_FALSE(takes_pivots(200));
}

TEST(PivotSieve, GoesStaleOnceTheValuesSpreadFarLess) {
  constexpr Heap kSize = 40'000;
  const OctalRules rules = rules_of("0.6");
  SparseRun run = sparse_run(rules, kSize);
  PivotSieve sieve(rules, run.rare.mask, {run.values.data()}, kSize, kSize / 4, 8192, 1);
  const auto stale_after = [&](std::vector<ShortValue> batch) {
    for (int count = 0; count < 200; ++count) sieve.note_batch({batch.data()}, {0, kSize}, 0);
    return sieve.stale(kSize);
  };
  EXPECT_FALSE(stale_after(run.values));
  EXPECT_TRUE(stale_after(std::vector(kSize, run.values.back())));
}

}  // namespace
}  // namespace grundy
