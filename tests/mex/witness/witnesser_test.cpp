#include "kernels/mex/witness/witnesser.h"

#include <gtest/gtest.h>

#include <set>

#include "kernels/rules/rules.h"
#include "tests/mex/reference.h"

namespace grundy {
namespace {

TEST(Witnesser, AcceptsTrueValuesAndStopsAtTheFirstThatIsTooLarge) {
  constexpr Heap kFirst = 30'001;
  constexpr Heap kEnd = 40'000;
  for (const char* code : {"0.106", "0.167", "0.6"}) {
    const OctalRules rules = rules_of(code);
    const SparseRun run = sparse_run(rules, kEnd);
    ASSERT_LT(run.rare.last(), kFirst) << code;
    on_every_target([&](const std::string& target) {
      std::vector<ShortValue> values = run.values;
      const Witnesser witnesser(rules, run.rare.mask, {values.data()}, kFirst, kFirst, 8192, 1);
      const std::atomic<Heap> none = kEnd;
      EXPECT_EQ(witnesser.witness({values.data()}, kFirst, kEnd, none).proved_end, kEnd) << code << " on " << target;

      // No move reaches a rare value past every option, so a proposal above one must be refused.
      for (const Heap heap : {kEnd - 1, kFirst + 4096, kFirst + 77, kFirst}) {
        values[heap] = static_cast<ShortValue>(4 * std::bit_ceil(run.largest + 1));
        EXPECT_EQ(witnesser.witness({values.data()}, kFirst, kEnd, none).proved_end, heap) << code << " on " << target;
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
    const Mask& mask = run.rare.mask;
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
    on_every_target([&, &game = code, last = Heap{end}](const std::string& target) {
      const Witnesser witnesser(rules, mask, history, kFirst, kFirst, 4096, 1);
      ASSERT_GT(witnesser.pivot_count(), 0) << game;
      const std::atomic<Heap> none = last;
      for (const auto& [heap, proposal] : proposals) {
        const Heap from = std::max(kFirst, heap - heap * heap % 4999);
        const ShortValue value = std::exchange(history[heap], proposal);
        EXPECT_EQ(witnesser.witness(history, from, std::min(heap + 700, last), none).proved_end, heap)
            << game << " on " << target;
        history[heap] = value;
        EXPECT_EQ(witnesser.witness(history, from, heap + 1, none).proved_end, heap + 1) << game << " on " << target;
      }
    });
  }
}

TEST(Witnesser, GoesStaleOnceTheValuesSpreadFarLess) {
  constexpr Heap kSize = 40'000;
  const OctalRules rules = rules_of("0.6");
  SparseRun run = sparse_run(rules, kSize);
  Witnesser witnesser(rules, run.rare.mask, {run.values.data()}, kSize, kSize, 8192, 1);
  const auto stale_after = [&](std::span<const ShortValue> batch) {
    for (int count = 0; count < 200; ++count) witnesser.note_batch(batch, 0);
    return witnesser.stale(kSize);
  };
  EXPECT_FALSE(stale_after(run.values));
  EXPECT_TRUE(stale_after(std::vector(kSize, run.values.back())));
}

}  // namespace
}  // namespace grundy
