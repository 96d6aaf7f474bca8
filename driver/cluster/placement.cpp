#include "driver/cluster/placement.h"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>

#include "driver/machine.h"

namespace grundy {

Placement Placement::of_this_thread() {
  Placement placement{host_name(), {}};
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
      if (CPU_ISSET(cpu, &allowed)) placement.cpus.push_back(cpu);
    }
  }
  return placement;
}

Placement Placement::from_text(const std::string& text) {
  std::istringstream in(text);
  Placement placement;
  std::getline(in, placement.node);
  for (int cpu = 0; in >> cpu;) placement.cpus.push_back(cpu);
  return placement;
}

std::string Placement::text() const {
  std::string text = node + '\n';
  for (const int cpu : cpus) text += std::to_string(cpu) + ' ';
  return text;
}

int dealt_cpus(const std::vector<Placement>& ranks, int rank) {
  std::map<int, std::vector<int>> users;
  for (int other = 0; other < std::ssize(ranks); ++other) {
    if (ranks[other].node != ranks[rank].node) continue;
    for (const int cpu : ranks[other].cpus) users[cpu].push_back(other);
  }
  std::vector<int> dealt(ranks.size());
  for (const auto& [cpu, candidates] : users) {
    ++dealt[*std::ranges::min_element(candidates, {}, [&](int candidate) { return dealt[candidate]; })];
  }
  return std::max(dealt[rank], 1);
}

void run_this_thread_on(const std::vector<int>& cpus) {
  cpu_set_t wanted;
  CPU_ZERO(&wanted);
  for (const int cpu : cpus) CPU_SET(cpu, &wanted);
  sched_setaffinity(0, sizeof wanted, &wanted);
}

std::optional<int> launched_ranks() {
  // Open MPI's mpirun; then MPICH's, and srun --mpi=pmi2; then srun --mpi=pmix and other PMIx launchers.
  if (const auto count = count_in("OMPI_COMM_WORLD_SIZE")) return count;
  if (const auto count = count_in("PMI_SIZE")) return count;
  if (std::getenv("PMIX_RANK") || std::getenv("PMI_RANK")) return count_in("SLURM_STEP_NUM_TASKS");
  return 1;
}

}  // namespace grundy
