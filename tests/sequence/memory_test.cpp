// Sequences that forget their middle: resuming, recomputing, and searches that leave memory.
#include <gtest/gtest.h>

#include <random>

#include "tests/sequence/recording.h"

namespace grundy {
namespace {

Settings forgetful(Heap window) {
  Settings settings;
  settings.thresholds.whole_history = 4 * window;
  settings.thresholds.shortest_window = window;
  return settings;
}

Heap held(const SequenceState& state) { return state.prefix_end + state.size - state.window_first; }

TEST(Resume, FromAnyHeapGivesTheSameValues) {
  std::mt19937 random(7);
  for (const auto& [code, size] :
       {std::pair("0.167", 900'000), {"0.376", 700'000}, {"0.007", 8000}, {"0.106", 900'000}}) {
    Recording recording;
    SequenceState state;
    while (state.size < size) {
      Sequence sequence(Game::parse(code), forgetful(1 << 15), &recording, state);
      sequence.add_sink(recording);
      sequence.extend_to(std::min<Heap>(size, state.size + 1 + random() % (2 * state.size + 10)));
      state = sequence.state();
    }
    EXPECT_EQ(first_difference(recording.values, compute(code, size).values), -1) << code;
  }
}

TEST(Resume, RefusesAStateThatTheValuesContradict) {
  Computed computed = compute("0.167", 50'000);
  Recording recording;
  recording.values = computed.values;
  computed.state.space.value().last_rare += 1;
  EXPECT_THROW(Sequence(Game::parse("0.167"), {}, &recording, computed.state), Error);
}

TEST(Forgetting, RecomputesAnyRangeFromThePrefixAlone) {
  constexpr Heap kSize = 3'000'000;
  for (const auto& [code, rung] :
       {std::pair("0.167", Rung::kPlanes), {"0.106", Rung::kPlanes}, {"0.167", Rung::kSlots}}) {
    const std::vector<Value> expected = compute(code, kSize).values;
    Settings settings = forgetful(1 << 15);
    settings.thresholds.rung = rung;
    Sequence sequence(Game::parse(code), settings);
    sequence.extend_to(kSize);
    ASSERT_LT(held(sequence.state()), kSize / 2) << code;
    for (const Heap first : {2'000'001, 2'100'000, 10, 777'777, 2'900'000}) {
      std::vector<Value> values(100'000);
      sequence.read(first, values);
      EXPECT_TRUE(std::equal(values.begin(), values.end(), expected.begin() + first)) << code << " from " << first;
    }
    std::vector<Value> beyond(2);
    EXPECT_THROW(sequence.read(kSize - 1, beyond), Error);
  }
}

TEST(Forgetting, AWitnessBeyondMemoryIsFound) {
  constexpr Heap kSize = 1'000'000;
  for (const std::uint64_t memory_bytes : {0, 16'000}) {
    Settings settings = forgetful(1 << 10);
    settings.memory_bytes = memory_bytes;
    settings.thresholds.propose_from = 1500;
    Sequence sequence(Game::parse("0.106"), settings);
    Recording recording;
    sequence.add_sink(recording);
    while (sequence.size() < kSize) sequence.extend_to(std::min(kSize, sequence.size() + 500));
    EXPECT_EQ(first_difference(recording.values, compute("0.106", kSize).values), -1);
    EXPECT_GT(sequence.counts().deep_searches, 0);
  }
}

TEST(Forgetting, ALateRareHeapBringsTheHistoryBack) {
  constexpr Heap kSize = 100'000;
  for (const Rung rung : {Rung::kPlanes, Rung::kSlots}) {
    Settings settings = forgetful(1 << 10);
    settings.thresholds.always_propose = true;
    settings.thresholds.rung = rung;
    Sequence sequence(Game::parse("0.366"), settings);
    Recording recording;
    sequence.add_sink(recording);
    int rare_after_forgetting = 0;
    while (sequence.size() < kSize) {
      const SequenceState before = sequence.state();
      sequence.extend_to(std::min(kSize, before.size + 500));
      if (!before.whole() && sequence.state().space.value().last_rare >= before.size) ++rare_after_forgetting;
    }
    EXPECT_EQ(first_difference(recording.values, compute("0.366", kSize).values), -1);
    EXPECT_GT(rare_after_forgetting, 0);
  }
}

TEST(MemoryCap, IsKeptByAGameWithASparseSpace) {
  Settings settings;
  settings.memory_bytes = 2 << 20;
  const Computed computed = compute("0.167", 5'000'000, settings);
  EXPECT_LE(2 * held(computed.state), settings.memory_bytes);
  EXPECT_EQ(first_difference(computed.values, compute("0.167", 5'000'000).values), -1);
}

// The last rare heap of 0.376 comes late, and is far beyond the one before.
TEST(MemoryCap, HoldsTheSlotsTooAfterALateRareHeap) {
  constexpr Heap kSize = 1'200'000;
  Settings settings;
  settings.thresholds.rung = Rung::kSlots;
  const Computed free = compute("0.376", kSize, settings);
  settings.memory_bytes = 5 << 20;
  EXPECT_GT(free.counts.most_table_bytes, settings.memory_bytes);

  Sequence capped(Game::parse("0.376"), settings);
  Recording recording;
  capped.add_sink(recording);
  std::uint64_t table_bytes = 0;
  while (capped.size() < kSize) {
    const Heap held_before = held(capped.state());
    capped.extend_to(capped.size() + 10'000);
    if (capped.counts().most_table_bytes == table_bytes) continue;
    table_bytes = capped.counts().most_table_bytes;
    EXPECT_LE(table_bytes + 2 * held_before, settings.memory_bytes) << "at heap " << capped.size();
  }
  EXPECT_GT(table_bytes, settings.memory_bytes / 4);
  EXPECT_EQ(first_difference(recording.values, free.values), -1);
}

TEST(MemoryCap, StopsAWideGameWithItsValuesIntact) {
  Settings settings;
  settings.memory_bytes = 50'000;
  Recording recording;
  Sequence sequence(Game::parse("0.007"), settings);
  sequence.add_sink(recording);
  try {
    sequence.extend_to(100'000);
    ADD_FAILURE() << "it cannot have fitted";
  } catch (const MemoryError& error) {
    EXPECT_GT(error.needed_bytes(), settings.memory_bytes);
  }
  sequence.flush();
  ASSERT_GT(sequence.size(), 1000);
  EXPECT_EQ(first_difference(recording.values, compute("0.007", sequence.size()).values), -1);
}

}  // namespace
}  // namespace grundy
