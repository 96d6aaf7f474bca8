#include "kernels/runs/system/host.h"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <string_view>

#include "grundy/errors.h"
#include "kernels/rules/numbers.h"
#include "kernels/runs/system/limits.h"
#include "kernels/sequence/settings.h"
#include "kernels/support/messages.h"

namespace grundy {

std::optional<int> count_in(const char* variable) {
  const char* value = std::getenv(variable);
  std::string_view text = value != nullptr ? value : "";
  while (text.starts_with(' ')) text.remove_prefix(1);
  int count = 0;
  std::from_chars(text.data(), text.data() + text.size(), count);
  return count > 0 ? std::optional(count) : std::nullopt;
}

int thread_count(const std::optional<std::string>& given) {
  if (given) {
    const Heap count = parse_count(*given, "--threads");
    if (count >= 1 && count <= kMaxThreads) return static_cast<int>(count);
    throw InputError("--threads " + quoted(*given) + ": give a number from 1 to " + with_commas(kMaxThreads));
  }
  if (const auto asked = count_in("OMP_NUM_THREADS")) return std::min(*asked, kMaxThreads);
  const int granted = count_in("SLURM_CPUS_PER_TASK").value_or(count_in("SLURM_CPUS_ON_NODE").value_or(kMaxThreads));
  // OpenMP counts the CPUs of the affinity mask.
  return std::min({omp_get_num_procs(), granted, cpu_quota().value_or(kMaxThreads)});
}

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string processor_name() {
  static const std::string name = [] {
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);) {
      const std::size_t colon = line.find(": ");
      if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
    }
    return std::string("unknown");
  }();
  return name;
}

}  // namespace grundy
