// A disk that fills up. The function at the bottom replaces the C library's in this program.
#include <gtest/gtest.h>
#include <sys/statvfs.h>

#include "tests/workflow/store/scratch.h"
#include "workflow/run/run_status.h"

namespace grundy {
namespace {

constexpr std::uint64_t kRoomyDisk = std::uint64_t{1} << 40;
std::uint64_t free_disk_bytes = kRoomyDisk;

TEST(Disk, ALateRareHeapIsSavedThoughWhatItPairsWithDoesNotFit) {
  const Game game = Game::parse("0.366");
  const Scratch scratch;
  RunRequest request = small_run(229'000, Keep::kWaypoints);
  request.settings.memory_bytes = 400'000;
  request.settings.thresholds.late_from = 1 << 12;
  extend_run(game, scratch / "run", request);

  request.to = 240'000;
  free_disk_bytes = 1000;
  EXPECT_THROW(extend_run(game, scratch / "run", request), Error);
  free_disk_bytes = kRoomyDisk;
  RunReader stopped(scratch / "run");
  EXPECT_EQ(stopped.last_heap(), 229'156);
  const std::string failure = current_summary(stopped).failure.value_or("");
  EXPECT_TRUE(failure.starts_with("heap 229,156 is rare, and is saved") && failure.ends_with("1.0 kB free")) << failure;

  EXPECT_TRUE(extend_run(game, scratch / "run", request).statistics ==
              statistics_of(computed_values(game, request.to)));
}

}  // namespace
}  // namespace grundy

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" int statvfs(const char* /*path*/, struct statvfs* disk) noexcept {
  *disk = {};
  disk->f_frsize = 1;
  disk->f_blocks = grundy::kRoomyDisk;
  disk->f_bfree = disk->f_bavail = grundy::free_disk_bytes;
  return 0;
}
