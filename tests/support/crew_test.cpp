#include "kernels/support/crew.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

namespace grundy {
namespace {

std::string failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "none";
}

TEST(Threads, RunEachJobOfEachLoopOnce) {
  for (const int threads : {1, 2, 7}) {
    std::vector<int> runs(100);
    Crew::lead(threads, [&](Crew&) {
      for (int count = 0; count <= 100; ++count) parallel_for(threads, count, [&](std::int64_t job) { ++runs[job]; });
    });
    parallel_for(threads, 100, [&](std::int64_t job) { runs[job] += job; });
    EXPECT_EQ(runs, std::vector<int>(100, 100)) << threads;
  }
}

TEST(Threads, TheLowestFailureCancelsTheRestAndTheQueueGoesOn) {
  for (const int threads : {1, 2, 7}) {
    JobQueue jobs;
    jobs.offer(std::int64_t{1} << 50, [](std::int64_t job) {
      if (job >= 40) throw std::runtime_error(std::to_string(job));
    });
    EXPECT_EQ(failure_of([&] { jobs.finish(threads); }), "40");
    std::atomic<std::int64_t> sum = 0;
    jobs.offer(10, [&](std::int64_t job) { sum += job; });
    EXPECT_EQ(failure_of([&] { jobs.finish(threads); }), "none");
    EXPECT_EQ(sum, 45);
  }
}

TEST(Threads, ChoresOutlastTheLeader) {
  for (const int threads : {1, 3}) {
    Counter offered;
    Counter taken;
    Crew::lead(
        threads, [&](Crew&) { offered.store(1000); }, [&] { return taken.claim(offered).has_value(); });
    EXPECT_EQ(taken, 1000);
  }
}

TEST(Threads, InnerCrewsUseTheSameThreadsAndFallBackOnTheOuterChore) {
  std::atomic<bool> inner_runs = false;
  std::atomic<bool> outer_chore_ran = false;
  std::atomic<int> size_within_chore = 0;
  const auto outer_chore = [&] {
    Crew::lead(3, [&](Crew& crew) { size_within_chore = crew.size(); });
    if (inner_runs) outer_chore_ran = true;
    return false;
  };
  const auto inner_leader = [&](Crew& crew) {
    EXPECT_EQ(crew.size(), 3);
    inner_runs = true;
    for (Backoff backoff; !outer_chore_ran;) backoff.wait();
  };
  const auto outer_leader = [&](Crew& crew) {
    const auto fail = [](std::int64_t) { throw std::runtime_error("inner"); };
    EXPECT_EQ(failure_of([&] { parallel_for(9, 5, fail); }), "inner");
    EXPECT_FALSE(crew.failed());
    Crew::lead(9, inner_leader);
  };
  Crew::lead(3, outer_leader, outer_chore);
  EXPECT_EQ(size_within_chore, 1);
}

TEST(Threads, AFailureOfEitherSideEndsTheOther) {
  const auto wait = [](Crew& crew) {
    for (Backoff backoff; crew.size() > 1 && !crew.failed();) backoff.wait();
  };
  EXPECT_EQ(failure_of([&] { Crew::lead(3, wait, []() -> bool { throw std::runtime_error("chore"); }); }), "chore");
  const auto fail = [](Crew&) { throw std::runtime_error("leader"); };
  EXPECT_EQ(failure_of([&] { Crew::lead(3, fail, [] { return true; }); }), "leader");
}

}  // namespace
}  // namespace grundy
