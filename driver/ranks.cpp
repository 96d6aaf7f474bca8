#include "driver/ranks.h"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include <fmt/format.h>

#include "driver/terminal/standard_streams.h"
#include "kernels/runs/cluster/placement.h"

namespace grundy {
namespace {

// Under OMP_PROC_BIND or OMP_PLACES, OpenMP binds every thread that starts a parallel region to the first place,
// whichever game or rank it works for, and no call turns that off. So this starts the program again, unbound, on the
// CPUs of all places.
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

}  // namespace

ExitCode run_as_team(const Given& given, const std::function<ExitCode(Team&)>& body) {
  restart_unbound(given.words);
  Team team(link_launched_ranks(tell));
  if (team.size() == 1) return body(team);
  try {
    const std::string leaders_job = team.broadcast(given.job);
    team.together([&] {
      if (given.job == leaders_job) return;
      throw InputError(
          fmt::format("the ranks share one job, and need the same arguments but for --threads and --memory; rank 0 has "
                      "{}, and rank {} has {}",
                      leaders_job, team.rank(), given.job));
    });
    const ExitCode code = body(team);
    team.broadcast({});  // so that no rank waits in MPI_Finalize, which spins, while another works
    return team.leads() ? code : kDone;
  } catch (const std::exception& error) {
    if (!team.all_threw()) {
      std::cout.flush();
      team.abort(report_failure(error));
    }
    if (team.leads()) throw;
    return kDone;
  }
}

}  // namespace grundy
