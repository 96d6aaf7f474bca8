#include "kernels/runs/cluster/placement.h"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <sstream>

#include "grundy/errors.h"
#include "kernels/runs/system/host.h"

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

void restart_unbound(const std::vector<std::string>& words) {
  const auto variables = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  if (std::ranges::none_of(variables, [](const char* name) { return std::getenv(name) != nullptr; }) ||
      omp_get_proc_bind() == omp_proc_bind_false)
    return;

  std::vector<int> cpus;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    const std::size_t before = cpus.size();
    cpus.resize(before + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cpus.data() + before);
  }
  run_this_thread_on(cpus);
  for (const char* name : variables) ::unsetenv(name);
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  std::error_code ignored;
  ::execv(std::filesystem::read_symlink("/proc/self/exe", ignored).c_str(), argv.data());
  throw Error("cannot start again with unbound threads; unset OMP_PROC_BIND and OMP_PLACES");
}

Launch launch() {
  // Open MPI's mpirun; then MPICH's, and srun --mpi=pmi2; then srun --mpi=pmix and other PMIx launchers.
  if (const auto count = count_in("OMPI_COMM_WORLD_SIZE")) return {count};
  if (const auto count = count_in("PMI_SIZE")) return {count};
  const int least = std::max({count_in("MPI_LOCALNRANKS").value_or(1), count_in("PMI_ID").value_or(0) + 1,
                              count_in("PMI_RANK").value_or(0) + 1, count_in("PMIX_RANK").value_or(0) + 1});
  // Hydra with -pmi-port, whose Slurm tasks are its daemons and not its ranks.
  if (std::getenv("PMI_PORT")) return {std::nullopt, least};
  const std::optional<int> tasks = count_in("SLURM_STEP_NUM_TASKS");
  if (std::getenv("PMIX_RANK") || std::getenv("PMI_RANK")) return {tasks, least};
  return {.unconnected_tasks = tasks.value_or(1)};
}

}  // namespace grundy
