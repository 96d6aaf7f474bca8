// Runs of 0.366, whose last rare heaps lie further back than the memory reaches.
#include <gtest/gtest.h>

#include "tests/workflow/store/scratch.h"
#include "workflow/run/run_status.h"
#include "workflow/verify/ledger_file.h"
#include "workflow/verify/verify.h"

namespace grundy {
namespace {

using namespace std::string_view_literals;

constexpr Heap kRareHeap = 229'156;

class Waking : public testing::Test {
 protected:
  static RunRequest capped(Heap to, std::uint64_t memory_bytes = 400'000) {
    RunRequest request = small_run(to, Keep::kWaypoints);
    request.settings.memory_bytes = memory_bytes;
    request.settings.thresholds.late_from = 1 << 12;
    return request;
  }

  void expect_sound(Heap to, const Settings& settings) {
    const std::vector<Value> expected = computed_values(game, to);
    RunReader run(folder, settings);
    EXPECT_TRUE(run.statistics() == statistics_of(expected));
    EXPECT_TRUE(read_values(run, {0, to + 1}) == expected);
  }

  const Game game = Game::parse("0.366");
  Scratch scratch;
  Path folder = scratch / "run";
};

TEST_F(Waking, TheHeapIsAnnouncedAndCommittedAndTheRunGoesOn) {
  RunRequest request = capped(640'000);
  std::vector<std::string> said;
  request.notice = [&](const std::string& line) { said.push_back(line); };
  const RunSummary summary = extend_run(game, folder, request);
  EXPECT_TRUE(said.back().starts_with("heap 229,156 is rare")) << said.back();
  EXPECT_NE(read_file(folder / kLogFile).value_or("").find("checkpoint heap=229156 "), std::string::npos);
  EXPECT_EQ(summary.state.space.value().late.back().heap, kRareHeap);
  EXPECT_FALSE(RunReader(folder).stores_all());
  expect_sound(request.to, request.settings);

  VerifyRequest check;
  check.folder = folder;
  check.full = true;
  check.settings = request.settings;
  Team alone(nullptr);
  EXPECT_EQ(verify_run(check, alone).heaps_checked, request.to + 1);
}

TEST_F(Waking, EveryStepCanBeStoppedReadAndResumed) {
  extend_run(game, folder, capped(kRareHeap - 1));
  RunRequest request = capped(kRareHeap + 3000);
  int searching = 0;
  int woken = 0;
  for (int calls = 0; RunReader(folder).last_heap() < request.to; ++calls) {
    ASSERT_LT(calls, 1000);
    int batches = 0;
    request.progress = [&](Heap /*proved*/) { ++batches; };
    request.settings.interrupted = [&] { return batches > 1; };
    const RunSummary summary = extend_run(game, folder, request);
    EXPECT_NE(summary.headway, Headway::kStalled);
    searching += summary.state.deep.lacking.empty() ? 0 : 1;
    if (summary.state.woken() && woken++ == 0) expect_sound(kRareHeap, {});
  }
  EXPECT_GT(searching, 1);
  EXPECT_GT(woken, 0);
  expect_sound(request.to, {});
}

TEST_F(Waking, ACheckedRunPassesItsRareHeaps) {
  RunRequest request = capped(300'000, 800'000);
  request.verify = true;
  EXPECT_EQ(extend_run(game, folder, request).verified_to, request.to);
  expect_sound(request.to, {});
}

TEST_F(Waking, TheCheckOfTheHeapsSplitsResumes) {
  const RunRequest request = capped(kRareHeap);
  extend_run(game, folder, request);
  VerifyRequest check;
  check.folder = folder;
  check.full = check.skips_rest = true;
  check.from = kRareHeap;
  check.settings = request.settings;
  check.settings.memory_bytes = 100'000;
  Team alone(nullptr);
  std::vector<Heap> left;
  for (Verdict verdict; verdict.heaps_checked == 0;) {
    ASSERT_LT(left.size(), 100);
    bool stepped = false;
    check.settings.progress = [&](Stage stage, Heap /*done*/, Heap /*total*/) { stepped |= stage.name == "splits"sv; };
    check.settings.interrupted = [&] { return stepped; };
    verdict = verify_run(check, alone);
    ASSERT_TRUE(verdict.advanced && !verdict.failure) << verdict.failure.value_or("");
    const Ledger ledger = read_ledgers(folder).own.value();
    for (const SplitsLeft& each : ledger.begun) left.push_back(total_size(each.parts));
  }
  EXPECT_GT(left.size(), 2);
  EXPECT_EQ(std::ranges::adjacent_find(left, std::less_equal()), left.end());
  EXPECT_TRUE(read_ledgers(folder).own.value().begun.empty());
}

TEST_F(Waking, ACheckedRunSavesTheSplitsThatItHasTriedWhenItGivesUp) {
  RunRequest request = capped(kRareHeap - 1, 800'000);
  request.verify = true;
  extend_run(game, folder, request);
  request.to = kRareHeap + 100;
  request.patience_seconds = -1;
  bool announced = false;
  bool checking = false;
  request.notice = [&](const std::string& line) { announced |= line.starts_with("heap 229,156 is rare"); };
  request.settings.progress = [&](Stage stage, Heap /*done*/, Heap /*total*/) {
    checking |= announced && stage.name == "splits"sv;
  };
  request.settings.interrupted = [&] { return checking; };
  const RunSummary stopped = extend_run(game, folder, request);
  EXPECT_EQ(std::tuple(stopped.last_heap(), stopped.headway), std::tuple(kRareHeap - 1, Headway::kMade));
  ASSERT_EQ(read_ledgers(folder).own.value().begun.size(), 1);

  const std::string sound = read_file(folder / kLedgerFile).value_or("");
  nlohmann::ordered_json damaged = nlohmann::ordered_json::parse(sound);
  damaged["begun"][0]["parts"].clear();
  write_file_atomically(folder / kLedgerFile, damaged.dump());
  EXPECT_THROW(read_ledgers(folder), Error);
  write_file_atomically(folder / kLedgerFile, sound);

  request.settings.interrupted = {};
  EXPECT_EQ(extend_run(game, folder, request).verified_to, request.to);
  EXPECT_TRUE(read_ledgers(folder).own.value().begun.empty());
}

TEST_F(Waking, ValuesThatAreOnlyHeldPassToo) {
  const auto values = std::make_shared<const std::vector<Value>>(computed_values(game, kRareHeap));
  VerifyRequest check;
  check.full = check.skips_rest = true;
  check.keeps_ledger = false;
  check.from = kRareHeap;
  check.settings.memory_bytes = 100'000;
  check.source = [&] { return std::make_unique<RunReader>(scratch / ".", game, values, check.settings); };
  Team alone(nullptr);
  const Verdict verdict = verify_run(check, alone);
  EXPECT_EQ(std::tuple(verdict.failure.value_or(""), verdict.heaps_checked), std::tuple("", 1));
}

TEST_F(Waking, AStopForMemoryLeavesItsCause) {
  const Game wide = Game::parse("0.06");
  EXPECT_THROW(extend_run(wide, folder, capped(100'000, 10'000)), MemoryError);
  RunReader stopped(folder);
  EXPECT_NE(current_summary(stopped).failure.value_or("").find("MB of values in memory"), std::string::npos);
  extend_run(wide, folder, capped(6000));
  RunReader resumed(folder);
  EXPECT_FALSE(current_summary(resumed).failure);
}

TEST_F(Waking, AWindowProofTakesInTheLateHeaps) {
  const Game solved = Game::parse("0.376");
  RunRequest request = capped(1 << 24, 4'000'000);
  request.find_period = true;
  const Proof proof = extend_run(solved, folder, request).proof.value();
  EXPECT_EQ(std::tuple(proof.theorem, proof.period, proof.preperiod), std::tuple(Theorem::kWindow, 4, 2'268'248));
  EXPECT_FALSE(RunReader(folder).summary().state.space.value().late.empty());
  VerifyRequest check;
  check.folder = folder;
  check.full = true;
  Team alone(nullptr);
  EXPECT_EQ(verify_run(check, alone).failure, std::nullopt);
}

}  // namespace
}  // namespace grundy
