// Where a rank runs: its node, and the CPUs that it may use there.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace grundy {

struct Placement {
  std::string node;
  std::vector<int> cpus;  // ascending; empty if the system does not say

  static Placement of_this_thread();
  static Placement from_text(const std::string& text);
  std::string text() const;
};

// Of the CPUs of `rank`, how many fall to it when each is dealt to one of the ranks that may use it. At least 1.
int dealt_cpus(const std::vector<Placement>& ranks, int rank);

// Asks that the calling thread may run on these CPUs. The system may allow only some of them.
void run_this_thread_on(const std::vector<int>& cpus);

// Under OMP_PROC_BIND or OMP_PLACES, OpenMP binds every thread that leads a team to the first place, whichever game or
// rank it works for, and no call turns that off. So this starts the program again, unbound, on the CPUs of all places.
void restart_unbound(const std::vector<std::string>& words);

// What the launcher says of the ranks that it started.
struct Launch {
  std::optional<int> ranks = 1;  // 1 without a launcher, nothing if it does not say
  int least_ranks = 1;
  int unconnected_tasks = 1;  // that Slurm started with no means to meet
};
Launch launch();

}  // namespace grundy
