#include <algorithm>
#include <numeric>
#include <set>

#include <gtest/gtest.h>

#include "kernels/mex/general/sum_search.h"
#include "kernels/mex/general/taking_options.h"
#include "kernels/rules/rules.h"
#include "kernels/sequence/engine.h"
#include "kernels/sequence/sequence.h"
#include "tests/mex/reference.h"
#include "tests/period/held_values.h"
#include "tests/rules/random_codes.h"

namespace grundy {
namespace {

using Values = std::vector<Value>;

Values extend(Engine& engine, Heap end) {
  JobQueue none;
  while (engine.state().size < end) engine.advance(end, 0, none);
  Values values(end);
  engine.copy(0, values);
  return values;
}

Values computed(const std::string& code, Heap end, const Values& start = {}) {
  HeldValues stored(start);
  return extend(*make_general_engine(Game::parse(code), {}, std::ssize(start), &stored), end);
}

std::set<Value> options_by_moves(const Rules& rules, Heap heap, const Values& values) {
  std::set<Value> options;
  for_each_move(rules, heap, [&](std::span<const Heap> parts) {
    Value sum = 0;
    for (const Heap part : parts) sum ^= values[part];
    options.insert(sum);
    return true;
  });
  return options;
}

Values by_moves(const std::string& code, Heap end) {
  const Game game = Game::parse(code);
  Values values;
  for (Heap heap = 0; heap < end; ++heap) {
    const std::set<Value> options = options_by_moves(game.rules(), heap, values);
    values.push_back(0);
    while (options.contains(values.back())) ++values.back();
  }
  return values;
}

TEST(GeneralEngine, RandomCodesAgreeWithTheirMovesAndResume) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::string code = random_code(random);
    const int parts = Game::parse(code).rules().most_parts();
    const Heap end = parts <= 2 ? 60 : parts <= 5 ? 28 : 17;
    ASSERT_EQ(computed(code, end), by_moves(code, end)) << code;

    const Values further = computed(code, 70);
    ASSERT_EQ(computed(code, 70, {further.begin(), further.begin() + random() % 70}), further) << code;
  }
}

TEST(GeneralEngine, ValuesPastOneWordAgreeWithTheirMoves) {
  for (const std::string code : {"0.F7", "8!.[3]", "8?.[3]", "0.[7]", "0.1[32]", "0.20[2]", "0.30[203]"}) {
    const Heap end = code[0] == '8' ? 140 : 300;
    const Values values = computed(code, end);
    EXPECT_EQ(values, by_moves(code, end)) << code;
    EXPECT_GE(*std::ranges::max_element(values), 64U) << code;
  }
}

TEST(GeneralEngine, RepeatingSplitsResumeFromAnyHeap) {
  std::mt19937 random(6);
  const std::vector<std::string> digits{"0", "1", "3", "4", "6", "7", "4!", "7!", "4?", "4="};
  for (int round = 0; round < 120; ++round) {
    std::string code = "0.";
    for (int place = 0; place < 3 + round % 4; ++place) code += (place == 2 ? "[" : "") + digits[random() % 10];
    const Values values = computed(code += ']', 260);
    ASSERT_EQ(computed(code, 260, {values.begin(), values.begin() + random() % 260}), values) << code;
  }
}

TEST(SplitSets, PairsByResidueAreThoseOfEachRest) {
  std::mt19937 random(7);
  for (int round = 0; round < 60; ++round) {
    const Digit digit = Game::parse(round % 2 == 0 ? "0.4" : "0.4!").rules().digit(1);
    const Heap modulus = 1 + round % 5;
    Values values(2 * modulus * 16 + random() % 9);
    for (Value& value : values) value = random() % 1024;
    SplitSets sets(1, [](Heap) {});
    sets.expect(digit);
    std::vector<ValueSet> expected(modulus);
    for (Heap rest = 2; rest < std::ssize(values); ++rest)
      expected[rest % modulus].add(sets.splits(digit, rest, values));
    const std::vector<ValueSet> found = sets.pairs_by_residue(digit, std::ssize(values), modulus, values).value();
    for (Heap residue = 0; residue < modulus; ++residue)
      ASSERT_TRUE(std::ranges::equal(found[residue].words(), expected[residue].words())) << round;
  }
}

TEST(GeneralEngine, LongRangesOfRemovalsAgreeWithTheirMovesAndResume) {
  std::mt19937 random(5);
  for (int round = 0; round < 90; ++round) {
    std::string code = std::array{"allbut:", "sub:", "0."}[round % 3];
    for (int piece = 0, last = 0; piece <= round % 4; ++piece) {
      if (round % 3 == 2) {
        code.append(1 + random() % 20, "233"[random() % 3]).push_back("01237"[random() % 5]);
        continue;
      }
      const int first = last + 1 + static_cast<int>(random() % 40);
      last = first + static_cast<int>(random() % (round % 3 == 0 ? 2 : 30));
      code += (piece > 0 ? "," : "") + std::to_string(first) + '-' + std::to_string(last);
    }
    if (round % 3 == 2) code += std::array{"", "[3]", "[2]", "[1]", "[32]", "[03]", "[6]"}[round % 7];
    const Heap end = round % 3 == 2 ? 130 : 400;
    const Values values = computed(code, end);
    ASSERT_EQ(values, by_moves(code, end)) << code;
    ASSERT_EQ(computed(code, end, {values.begin(), values.begin() + random() % end}), values) << code;
  }
}

// Without s, the heaps come in blocks of s, and each block of values occurs twice.
TEST(GeneralEngine, AnAllButGameCostsWhatItLeavesOut) {
  constexpr Value kLeftOut = 300'000;
  const std::string code = "allbut:" + std::to_string(kLeftOut);
  const auto steps = [](const std::string& of) { return TakingOptions(Game::parse(of).rules(), {}).steps_at(1 << 30); };
  ASSERT_EQ(steps(code), steps("allbut:30"));
  Values expected(5 * kLeftOut);
  for (Value n = 0; n < expected.size(); ++n) expected[n] = n / (2 * kLeftOut) * kLeftOut + n % kLeftOut;
  EXPECT_TRUE(computed(code, std::ssize(expected)) == expected);
  EXPECT_TRUE(computed(code, std::ssize(expected), {expected.begin(), expected.end() - 400'000}) == expected);
}

// Made-up values keep the sets sparse, so that one lost or invented split shows.
TEST(SplitSets, HoldExactlyTheNimSumsOfTheSplits) {
  std::mt19937 random(2);
  Values values(24);
  for (Value& value : values) value = random() % 70'000;
  for (const std::string counts : {"4", "8", "G", "&36;", "{2+}", "{3+}", "{2,5+}"}) {
    for (const std::string suffix : {"", "!", "?", "="}) {
      const Game game = Game::parse(std::string(counts).append(suffix).append(".0"));
      SplitSets sets(1, [](Heap) {});
      sets.expect(game.rules().digit(0));
      for (const Heap rest : {2, 3, 6, 15, 24}) {
        ValueSet expected;
        for (const Value sum : options_by_moves(game.rules(), rest, values)) expected.add(sum);
        ASSERT_TRUE(std::ranges::equal(sets.splits(game.rules().digit(0), rest, values).words(), expected.words()))
            << game.name() << " at " << rest;
      }
    }
  }
}

TEST(SumSearch, FindsExactlyWhatWasLeftUnbuilt) {
  std::mt19937 random(4);
  Values values(150);
  for (Value& value : values) value = random() % 4000;
  for (const std::string code : {"8.0", "8?.0", "8!.0", "8=.0", "C.0", "O.0", "{3,5}?.0", "{3+}.0"}) {
    const Game game = Game::parse(code);
    const Digit digit = game.rules().digit(0);
    SplitSets sets(1, [](Heap) {});
    sets.expect(digit);
    SumSearch search;
    for (const Heap rest : {2, 3, 6, 15, 30, 149, 150}) {
      if (game.rules().most_parts() > 3 && rest > 30) break;
      const std::set<Value> options = options_by_moves(game.rules(), rest, values);
      const ValueSet built = sets.splits(digit, rest, values, true);
      std::vector<SplitSets::Union> unions;
      sets.list_unbuilt(digit, rest, unions);
      search.start(unions, values);
      ValueSet found;
      for (Value value = 0; value < 4096; ++value) {
        ASSERT_EQ(built.contains(value) || found.contains(value) || search.find(value, found), options.contains(value))
            << code;
      }
      for (Value value = 0; value < 8192; ++value) {
        ASSERT_EQ(built.contains(value) || found.contains(value), options.contains(value)) << code;
      }
    }
  }
}

TEST(GeneralEngine, GamesThatTurnToSearchesAgreeWithTheirMovesAndResume) {
  for (const std::string code : {"0.7F", "8.[3]", "0.8?8?[3]"}) {
    const Game game = Game::parse(code);
    const Values values = computed(code, 1500);
    ASSERT_GT(std::ranges::max(values), 256U) << code;
    for (const Heap heap : {700, 1498, 1499}) {
      const std::set<Value> options = options_by_moves(game.rules(), heap, values);
      EXPECT_EQ(std::distance(options.begin(), options.upper_bound(values[heap])), values[heap]) << code;
      EXPECT_FALSE(options.contains(values[heap])) << code;
    }
    EXPECT_EQ(computed(code, 1500, {values.begin(), values.end() - 20}), values) << code;
  }
}

TEST(Moves, MayLeaveAMillionEqualParts) {
  std::vector<Heap> counts;
  const Game game = Game::parse("{2+}=.0");
  for_each_move(game.rules(), 1'000'003 * 2, [&](std::span<const Heap> parts) {
    EXPECT_EQ(parts.back() * std::ssize(parts), 2'000'006);
    counts.push_back(std::ssize(parts));
    return true;
  });
  EXPECT_EQ(counts, (std::vector<Heap>{2, 1'000'003, 2'000'006}));
}

TEST(SplitSets, ThreadsChangeNothing) {
  std::mt19937 random(3);
  Values values(400'001);
  for (Value& value : values) value = random() % 32'768;
  for (const auto& [digit, rest] : {std::pair{Digit{4}, 400'001}, {Digit{8}, 1'200}}) {
    std::vector<ValueSet> results;
    for (const int threads : {1, 3}) {
      SplitSets sets(threads, [](Heap) {});
      sets.expect(digit);
      results.push_back(sets.splits(digit, rest, values));
    }
    EXPECT_LT(results[0].first_missing(0), 32'768U);
    EXPECT_TRUE(std::ranges::equal(results[0].words(), results[1].words()));
  }
}

TEST(GeneralEngine, TunedGamesAgreeWithTheDefinitionAndTheSequence) {
  for (const std::string code :
       {"grundy", "couples", "0.6[1]", "0.60[1]", "0.6", "4.104", "0.7!6!", "0.0", "0.312", "sub:2,5,700"}) {
    const Game game = Game::parse(code);
    const std::optional<OctalRules> octal = as_octal(game);
    if (!octal) FAIL() << code;
    const Values values = computed(code, 3000);
    EXPECT_EQ(values, values_by_definition(*octal, 2999)) << code;
    EXPECT_EQ(Values(values.begin(), values.begin() + 100), by_moves(code, 100)) << code;

    Settings settings;
    settings.thresholds.propose_from = 1024;
    settings.thresholds.always_propose = true;
    Sequence sequence(game, settings);
    sequence.extend_to(3000);
    Values tuned(3000);
    sequence.read(0, tuned);
    EXPECT_EQ(tuned, values) << code;
  }
}

TEST(GeneralEngine, GamesWithASparseSpaceLeaveItForThePlanes) {
  for (const std::string code : {"4!.0", "0.6[1]", "couples"}) {
    Sequence sequence(Game::parse(code));
    sequence.extend_to(1 << 18);
    EXPECT_GT(sequence.counts().proposed, 0) << code;
    EXPECT_EQ(sequence.counts().general, 0) << code;
  }
}

TEST(GeneralEngine, NimPassesSixteenBits) {
  Values heaps(1'000'001);
  std::iota(heaps.begin(), heaps.end(), 0);
  EXPECT_TRUE(computed("nim", 1'000'001) == heaps);
  EXPECT_TRUE(computed("nim", 1'000'001, {heaps.begin(), heaps.end() - 9}) == heaps);
}

TEST(GeneralEngine, LaskersNimFollowsItsFormulaAfterAResumePastSixteenBits) {
  Values expected(70'100);
  for (Value n = 1; n < expected.size(); ++n) expected[n] = n % 4 == 3 ? n + 1 : n % 4 == 0 ? n - 1 : n;
  EXPECT_EQ(computed("lasker", 999), Values(expected.begin(), expected.begin() + 999));
  EXPECT_TRUE(computed("lasker", 70'100, {expected.begin(), expected.end() - 100}) == expected);
}

TEST(GeneralEngine, TheLargestSubtrahendCounts) {
  const Values values = computed("sub:1000000", 2'000'001);
  EXPECT_EQ(std::ranges::find(values, 1U) - values.begin(), 1'000'000);
  EXPECT_EQ(std::ranges::count(values, 1U), 1'000'000);
}

TEST(GeneralEngine, StopsAtTheMemoryCapAndKeepsWhatItProved) {
  Settings settings;
  settings.memory_bytes = 100'000;
  for (const std::string code : {"nim", "0.F7"}) {
    const auto engine = make_general_engine(Game::parse(code), settings, 0, nullptr);
    EXPECT_THROW(extend(*engine, 30'000), MemoryError);
    const Heap size = engine->state().size;
    EXPECT_GT(size, 100);
    EXPECT_EQ(extend(*engine, size), computed(code, size));
  }
  HeldValues stored{Values(30'000)};
  EXPECT_THROW(make_general_engine(Game::parse("nim"), settings, 30'000, &stored), MemoryError);
}

TEST(GeneralEngine, ALongResumeCanBeInterrupted) {
  HeldValues stored{Values(2'000'000)};
  std::iota(stored.held.begin(), stored.held.end(), 0);
  for (const std::string code : {"0.[7]", "0.[F]"}) {
    Settings settings;
    bool stop = false;
    settings.interrupted = [&] { return stop; };
    const auto engine = make_general_engine(Game::parse(code), settings, stored.size(), &stored);
    stop = true;
    EXPECT_THROW(extend(*engine, stored.size() + 1), Interrupted) << code;
    EXPECT_EQ(engine->state().size, stored.size());
  }
}

}  // namespace
}  // namespace grundy
