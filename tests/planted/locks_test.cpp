// File systems whose locks fail or do not reach. The function at the bottom replaces the C library's in this program.
#include <gtest/gtest.h>
#include <sys/file.h>
#include <sys/syscall.h>

#include <fstream>

#include "kernels/runs/store/index.h"
#include "kernels/runs/system/folder_lock.h"
#include "tests/runs/store/scratch.h"

namespace grundy {
namespace {

std::optional<int> flock_answer;  // an errno, or 0 for a lock that excludes nobody

class Locks : public testing::Test {
 protected:
  Locks() {
    options.notice = [this](const std::string& notice) { said += notice; };
  }
  void TearDown() override { flock_answer.reset(); }

  // Runs to heap 1,000, and calls `meddle` once on the way to 2,000. Returns the error, if any.
  std::string run_with(const std::function<void()>& meddle) {
    extend_run(game, folder, options);
    options.to = 2000;
    options.progress = [&, done = false](Heap) mutable {
      if (!std::exchange(done, true)) meddle();
    };
    try {
      extend_run(game, folder, options);
      return "";
    } catch (const Error& error) {
      return error.what();
    }
  }

  Scratch scratch;
  Path folder = scratch / "run";
  Game game = Game::parse("grundy");
  RunRequest options = small_run(1000);
  std::string said;
};

TEST_F(Locks, AFileSystemWithoutThemOnlyWarns) {
  for (const int answer : {ENOSYS, ENOLCK, EOPNOTSUPP, 524}) {
    flock_answer = answer;
    said.clear();
    options.to += 10;
    EXPECT_EQ(extend_run(game, folder, options).last_heap(), options.to);
    EXPECT_NE(said.find("has no locks"), std::string::npos) << answer;
  }
}

TEST_F(Locks, DeletingTheFileLetsNoSecondWriterIn) {
  EXPECT_EQ(run_with([&] {
              remove_file(folder / "lock");
              EXPECT_THROW(extend_run(game, folder, small_run(5000)), Error);
            }),
            "");
  EXPECT_EQ(RunReader(folder).last_heap(), 2000);
}

// The first release locks only the file.
TEST_F(Locks, AWriterOfTheFirstReleaseIsExcludedAndExcludes) {
  EXPECT_EQ(run_with([&] { EXPECT_THROW(LockFile(folder / "lock"), Error); }), "");
  const LockFile first_release(folder / "lock");
  EXPECT_THROW(extend_run(game, folder, small_run(5000)), Error);
}

TEST_F(Locks, AWriterThatTakesADeletedFileEndsTheRun) {
  std::optional<LockFile> first_release;
  const std::string error = run_with([&] {
    remove_file(folder / "lock");
    first_release.emplace(folder / "lock");
  });
  EXPECT_NE(error.find("in use"), std::string::npos) << error;
  EXPECT_EQ(RunReader(folder).last_heap(), 1000);
  EXPECT_TRUE(std::filesystem::exists(folder / "lock"));
}

TEST_F(Locks, AWriterThatHasBeenAndGoneEndsTheRun) {
  flock_answer = 0;
  const std::string error = run_with([&] { extend_run(game, folder, small_run(5000)); });
  EXPECT_NE(error.find("another process has written"), std::string::npos) << error;
  RunReader left(folder);
  EXPECT_EQ(read_values(left, {0, 5001}), computed_values(game, 5000));
}

TEST_F(Locks, AnotherHostsNameIsAWarningBeforeARunAndEndsOneThatIsGoing) {
  const auto write_name = [&] { std::ofstream(folder / "lock") << "process 7 on another-node"; };
  make_folder(folder);
  write_name();
  EXPECT_NE(run_with(write_name).find("in use by process 7 on another-node"), std::string::npos);
  EXPECT_NE(said.find("names process 7 on another-node"), std::string::npos) << said;
  EXPECT_EQ(RunReader(folder).last_heap(), 1000);
}

}  // namespace
}  // namespace grundy

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" int flock(int descriptor, int operation) noexcept {
  if (!grundy::flock_answer) return static_cast<int>(syscall(SYS_flock, descriptor, operation));
  errno = *grundy::flock_answer;
  return errno == 0 ? 0 : -1;
}
