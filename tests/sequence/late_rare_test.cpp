// A game that wakes: 0.366 has rare heaps at 8,620, then five more from 49,929 to 643,528.
#include <gtest/gtest.h>

#include <numeric>

#include "kernels/sequence/deep_search.h"
#include "kernels/sequence/split_reader.h"
#include "tests/mex/reference.h"
#include "tests/sequence/recording.h"

namespace grundy {
namespace {

Settings waking(Rung rung, std::uint64_t memory_bytes, int threads = 1) {
  Settings settings = eager(rung, threads);
  settings.memory_bytes = memory_bytes;
  settings.thresholds.propose_from = 1024;
  settings.thresholds.whole_history = 1 << 14;
  settings.thresholds.shortest_window = 1 << 12;
  settings.thresholds.late_from = 1 << 12;
  return settings;
}

// As the runner does, it has every heap stored before the sequence goes on.
void advance_stored(Sequence& sequence, Heap end) {
  sequence.advance(end);
  sequence.flush();
}

TEST(LateRareHeaps, GiveTheSameValuesOnEveryKernelAndTarget) {
  constexpr Heap kSize = 73'000;
  const std::vector<Value> expected = compute("0.366", kSize).values;
  const Computed start = compute("0.366", 49'000);
  on_every_target([&](const std::string& target) {
    for (const Rung rung : {Rung::kPlanes, Rung::kSlots}) {
      Recording recording;
      recording.values = start.values;
      Sequence sequence(Game::parse("0.366"), waking(rung, 0, rung == Rung::kSlots ? 2 : 1), &recording, start.state);
      sequence.add_sink(recording);
      while (sequence.size() < kSize) advance_stored(sequence, kSize);
      EXPECT_EQ(first_difference(recording.values, expected), -1) << target;
      EXPECT_EQ(sequence.state().space.value().late.size(), 3);
    }
  });
}

TEST(LateRareHeaps, AreFedFromTheStoreWhereTheMemoryIsShort) {
  constexpr Heap kSize = 260'000;
  constexpr std::uint64_t kMemory = 280'000;
  const std::vector<Value> expected = compute("0.366", kSize).values;
  const Computed start = compute("0.366", 120'000);
  for (const Rung rung : {Rung::kPlanes, Rung::kSlots, Rung::kScalar}) {
    const Heap size = rung == Rung::kScalar ? 235'000 : kSize;
    Recording recording;
    recording.values = start.values;
    SequenceState state = start.state;
    int woken = 0;
    while (state.size < size) {
      Sequence sequence(Game::parse("0.366"), waking(rung, kMemory, 2), &recording, state);
      sequence.add_sink(recording);
      do {
        advance_stored(sequence, size);
        state = sequence.state();
        ASSERT_LE(2 * (state.prefix_end + state.size - state.window_first), kMemory);
      } while (state.size < size && !state.woken() && state.deep.lacking.empty());
      woken += state.woken() ? 1 : 0;
    }
    EXPECT_TRUE(std::equal(recording.values.begin(), recording.values.end(), expected.begin()));
    EXPECT_TRUE(state.spills);
    EXPECT_GT(woken, 0);
  }
}

TEST(LateRareHeaps, WithNoStoreTheHeapIsProvedBeforeTheMemoryRunsOut) {
  Sequence sequence(Game::parse("0.366"), {.memory_bytes = 420'000});
  EXPECT_THROW(sequence.extend_to(300'000), MemoryError);
  EXPECT_EQ(sequence.state().space.value().last_rare, 229'156);
}

TEST(LateRareHeaps, AreRecomputedWithEchoesOfEchoes) {
  constexpr Heap kSize = 620'000;
  const Computed run = compute("0.366", kSize);
  ASSERT_EQ(run.state.space.value().last_rare, 229'156);
  Recording stored;
  stored.values = run.values;
  stored.kept = {{0, run.state.waypoint_length}, {kSize - 1000, kSize}};
  Replay replay(Game::parse("0.366"), run.state, stored, waking(Rung::kSlots, 400'000));
  std::vector<Value> values(kSize);
  replay.read(0, values);
  EXPECT_EQ(first_difference(values, run.values), -1);
}

TEST(DeepSearch, StrikesOutExactlyTheValuesThatSplitsGive) {
  for (const auto& [code, heap, room] :
       {std::tuple("grundy", 3000, 150), {"0.454", 3000, 150}, {"0.167", 400'000, 200'000}}) {
    const Heap from = heap > 3000 ? 2000 : 1400;
    const OctalRules rules = rules_of(code);
    const Computed run = compute(code, heap);
    Recording stored;
    stored.values = run.values;
    if (heap > 3000) stored.kept = {{0, 2000}, {heap - 2000, heap}};

    DeepProgress progress{std::vector<Value>(128), {{from, heap / 2 + 1}}};
    std::iota(progress.lacking.begin(), progress.lacking.end(), 0);
    std::vector<bool> given(512);
    for (const Heap removed : rules.leave_two) {
      for (Heap part = from; part <= last_part(rules, heap - removed); ++part) {
        given[run.values[part] ^ run.values[heap - removed - part]] = true;
      }
    }
    std::vector<Value> expected = progress.lacking;
    std::erase_if(expected, [&](Value value) { return given[value]; });
    const Settings settings = eager(Rung::kPlanes, 3);
    SplitReader splits(Game::parse(code), run.state, heap, stored, settings, room);
    while (!progress.parts.empty()) search_deeper(rules, heap, splits, settings.threads, progress);
    EXPECT_EQ(progress.lacking, expected) << code;
  }
}

TEST(DeepSearch, SharesItsPiecesAmongManyThreads) {
  constexpr Heap kHeap = 229'156;
  const Computed run = compute("0.366", kHeap + 1);
  Computed before = compute("0.366", kHeap);
  Recording stored;
  stored.values = std::move(before.values);
  const Settings settings = eager(Rung::kPlanes, 6);
  SplitReader splits(Game::parse("0.366"), before.state, kHeap, stored, settings, Heap{1} << 30);
  DeepProgress progress{{0, run.values[kHeap]}, {{1, kHeap / 2}}};
  while (!progress.parts.empty()) search_deeper(rules_of("0.366"), kHeap, splits, settings.threads, progress);
  EXPECT_EQ(progress.lacking, std::vector{run.values[kHeap]});
}

}  // namespace
}  // namespace grundy
