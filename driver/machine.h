// What this process may use, and what it runs on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace grundy {

inline constexpr int kMaxThreads = 4096;

// The value of --threads. Without one: OMP_NUM_THREADS, else the CPUs that affinity and Slurm allow.
// Throws InputError.
int thread_count(const std::optional<std::string>& given);

// The bytes of memory that the machine, the process's limits and its control group allow.
std::uint64_t usable_memory();

// The processor's model, such as "AMD EPYC 7B12".
std::string processor_name();

}  // namespace grundy
