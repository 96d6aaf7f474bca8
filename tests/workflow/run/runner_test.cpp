// Whole runs, through extend_run and RunReader.
#include <algorithm>
#include <fstream>
#include <random>
#include <thread>

#include <gtest/gtest.h>

#include "tests/workflow/store/scratch.h"
#include "workflow/run/run_status.h"
#include "workflow/store/index.h"

namespace grundy {
namespace {

class RunTest : public testing::Test {
 protected:
  void expect_run(const Game& game, const std::vector<Value>& values) const {
    RunReader reader(folder, small_run(0).settings);
    EXPECT_TRUE(reader.game() == game && reader.statistics() == statistics_of(values));
    EXPECT_TRUE(read_values(reader, {0, std::ssize(values)}) == values);
    reader.check_files();
  }
  int files() const { return static_cast<int>(std::distance(std::filesystem::directory_iterator(folder), {})); }

  Scratch scratch;
  Path folder = scratch / "run";
  Game grundy = Game::parse("grundy");
};

TEST_F(RunTest, ManyResumesKeepFilesFewAndAnOldReaderWorking) {
  RunRequest options = small_run(99);
  options.most_segments = 4;
  extend_run(grundy, folder, options);
  RunReader early(folder);
  options.to += 10;
  extend_run(grundy, folder, options);
  options.to += 10;
  extend_run(grundy, folder, options);
  RunReader later(folder);
  for (int resume = 0; resume < 40; ++resume) {
    options.to += 50;
    extend_run(grundy, folder, options);
    ASSERT_LE(files(), 12);
  }
  expect_run(grundy, computed_values(grundy, options.to));
  ASSERT_FALSE(std::filesystem::exists(folder / segment_name(1)));
  EXPECT_EQ(early.last_heap(), 99);
  EXPECT_THROW(read_values(early, {0, 101}), InputError);
  EXPECT_EQ(read_values(later, {0, 120}), computed_values(grundy, 119));
  EXPECT_GT(later.check_files().files, 2);
}

TEST_F(RunTest, WaypointsGiveBackEveryValueAndTheModeMayChange) {
  const Game game = Game::parse("0.45");
  constexpr Heap kSpacing = WaypointGrid::kSparseness * kChunkHeaps;
  const std::vector<Value> values = computed_values(game, 3'000);
  const auto expected = [&](Heap heap) { return values[heap < 1'000 ? heap : 1'000 + heap % 20]; };  // Guy and Smith

  extend_run(game, folder, small_run(100'000));
  extend_run(game, folder, small_run(kSpacing + 1'000'000, Keep::kWaypoints));
  RunRequest same_mode = small_run(kSpacing + 1'500'000);
  same_mode.keep.reset();
  EXPECT_EQ(extend_run(game, folder, same_mode).keep, Keep::kWaypoints);
  const Heap last = same_mode.to + 200'000;
  extend_run(game, folder, small_run(last));

  RunReader reader(folder, same_mode.settings);
  const Ranges stored = reader.stored();
  ASSERT_EQ(stored.size(), 3);
  EXPECT_GT(stored[0].end, 100'000);
  EXPECT_EQ(stored[1], (Range{kSpacing - kChunkHeaps, kSpacing}));
  EXPECT_LE(stored[2].first, same_mode.to + 1);
  for (const Heap first : {kSpacing + 50'000, stored[0].end - 500, kSpacing - 500, stored[2].first - 500, last - 999}) {
    const std::vector<Value> found = read_values(reader, {first, first + 1'000});
    for (Heap i = 0; i < 1'000; ++i) ASSERT_EQ(found[i], expected(first + i)) << first + i;
  }
}

TEST_F(RunTest, ThePeriodSearchSurvivesResumesWithoutTheHistory) {
  const Game game = Game::parse("0.16");
  RunRequest options = small_run(1 << 20, Keep::kWaypoints);
  options.find_period = true;
  const RunSummary unbroken = extend_run(game, scratch / "unbroken", options);
  ASSERT_TRUE(unbroken.proof && !unbroken.state.whole());
  EXPECT_EQ(unbroken.proof.value_or(Proof{}).period, 149'459);
  EXPECT_EQ(unbroken.proof.value_or(Proof{}).preperiod, 105'351);

  // Not at the search's own stops.
  for (options.to = 50'001; options.to < 1 << 20 && !extend_run(game, folder, options).proof;) options.to += 30'001;
  const RunReader resumed(folder);
  EXPECT_EQ(resumed.summary().proof.value_or(Proof{}).period, 149'459);
  EXPECT_EQ(resumed.summary().proof.value_or(Proof{}).preperiod, 105'351);
  EXPECT_LE(resumed.last_heap(), unbroken.last_heap() * 5 / 4);
}

TEST_F(RunTest, AStopSavesAndAMemoryLimitSaysWhatItNeeds) {
  RunRequest options = small_run(1 << 20);
  options.settings.interrupted = [] { return true; };
  const RunSummary stopped = extend_run(grundy, folder, options);
  EXPECT_EQ(stopped.stopped, Stopped::kSignal);
  expect_run(grundy, computed_values(grundy, stopped.last_heap()));

  const Game nim = Game::parse("nim");
  options = small_run(1 << 24);
  options.settings.memory_bytes = 1 << 20;
  folder = scratch / "nim";
  try {
    extend_run(nim, folder, options);
    ADD_FAILURE() << "it cannot fit";
  } catch (const MemoryError& error) {
    EXPECT_GT(error.needed_bytes(), options.settings.memory_bytes);
  }
  expect_run(nim, computed_values(nim, RunReader(folder).last_heap()));
}

// The first checkpoint with a window cuts the ledger at the end of the prefix, and reads heaps that have left memory.
TEST_F(RunTest, AStopKeepsEveryProvedHeapThoughSavingReadsTheFolder) {
  const Game game = Game::parse("0.45");
  RunRequest options = small_run(20'000, Keep::kWaypoints);
  options.verify = true;
  extend_run(game, folder, options);
  options.to = 200'000;
  Heap proved = 0;
  options.progress = [&](Heap size) { proved = size; };
  options.settings.interrupted = [&] { return proved > options.to; };
  EXPECT_EQ(extend_run(game, folder, options).last_heap(), options.to);
  EXPECT_EQ(RunReader(folder).stored().size(), 2);
}

TEST_F(RunTest, ThreadsRunFoldersAtOnceButNotTheSameOne) {
  std::vector<std::jthread> threads;
  for (const char* name : {"a", "b", "run"}) {
    threads.emplace_back([this, name] {
      for (Heap to = 100; to <= 500; to += 100) extend_run(grundy, scratch / name, small_run(to));
    });
  }
  threads.clear();
  expect_run(grundy, computed_values(grundy, 500));
  const FolderLock lock(folder, kRunLock, ignore_notice);
  EXPECT_THROW(extend_run(grundy, folder, small_run(600)), Error);
  EXPECT_EQ(RunReader(folder).last_heap(), 500);
}

TEST_F(RunTest, DamageIsFoundAndNamedAndNeverGivesAWrongValue) {
  for (const Heap to : {200, 400, 600}) {
    extend_run(grundy, scratch / "sound", small_run(to));
    extend_run(grundy, scratch / "twin", small_run(to));
    extend_run(Game::parse("0.6"), scratch / "other", small_run(to));
  }
  const std::vector<Value> values = computed_values(grundy, 700);
  const std::vector<std::string> names{kIndexFile, kPreviousIndexFile, segment_name(1), segment_name(2),
                                       segment_name(3)};
  std::mt19937 random(3);
  for (std::size_t round = 0; round < 200; ++round) {
    const std::string& name = names[round % names.size()];
    const std::size_t kind = round / names.size();
    SCOPED_TRACE(name + ", damage " + std::to_string(kind));
    copy_folder(scratch / "sound", folder);
    std::string content = read_file(folder / name).value_or("");
    const std::size_t place = random() % content.size();
    if (kind == 1 || kind == 2) content = read_file(scratch / (kind == 1 ? "twin" : "other") / name).value_or("");
    if (kind == 3) content.clear();
    if (kind == 4) content += "\n";
    if (kind >= 5 && kind < 10) content.resize(place);
    if (kind >= 10 && kind < 15) content.insert(place, content, 0, 1 + random() % 100);
    if (kind >= 15) content[place] = static_cast<char>(content[place] ^ (1 << random() % 8));
    std::ofstream(folder / name, std::ios::binary) << content;
    if (kind == 0) remove_file(folder / name);
    if (kind == 0 && name == kPreviousIndexFile) continue;  // which a run need not have

    std::string said;
    try {
      RunReader reader(folder);
      EXPECT_EQ(read_values(reader, {0, 601}), std::vector(values.begin(), values.begin() + 601));
      reader.check_files();
    } catch (const Error& error) {
      said = error.what();
    }
    EXPECT_NE(said.find(name), std::string::npos) << said;

    said.clear();
    RunRequest options = small_run(700);
    options.notice = [&](const std::string& notice) { said += notice; };
    try {
      extend_run(grundy, folder, options);
      expect_run(grundy, values);
    } catch (const Error& error) {
      said = error.what();
      EXPECT_TRUE(name == segment_name(1) || name == segment_name(2)) << "the fallback does not need it: " << said;
    }
    EXPECT_NE(said.find(name), std::string::npos) << said;
  }
}

}  // namespace
}  // namespace grundy
