// What this process may use, and what it runs on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace grundy {

// The positive number that an environment variable starts with.
// OpenMP writes "8,2" for nested teams, and Slurm "8(x2)" for two nodes.
std::optional<int> count_in(const char* variable);

// The value of --threads. Without one: OMP_NUM_THREADS, else the CPUs that affinity and Slurm allow.
// Throws InputError.
int thread_count(const std::optional<std::string>& given);

// The bytes of memory that the machine, the process's limits and its control group allow.
std::uint64_t usable_memory();

std::string host_name();

// The processor's model, such as "AMD EPYC 7B12".
std::string processor_name();

}  // namespace grundy
