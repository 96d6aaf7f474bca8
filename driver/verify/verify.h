// Checks a run folder. docs/verifying.md says what each level establishes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "driver/cluster/team.h"
#include "kernels/sequence/settings.h"

namespace grundy {

struct VerifyRequest {
  std::filesystem::path folder;
  std::int64_t samples = 0;
  std::uint64_t seed = 0;
  bool full = false;
  Heap from = 0;
  std::optional<Heap> to;
  Settings settings;  // its threads, and `interrupted`
};

struct Verdict {
  enum class Outcome { kPassed, kFailed, kStopped };

  Outcome outcome = Outcome::kPassed;
  std::string game;
  Heap last_heap = 0;
  std::vector<std::string> checked;  // one line for each thing that was found to hold
  std::string failure;
  std::optional<Heap> wrong_heap;
};

// Every member of the team calls it, and all get the same outcome. The range of a full check is cut into independent
// pieces, which the members share; rank 0 checks that they join, records them in the folder, and has the whole verdict.
// Throws InputError, on every member alike, for a range outside the run.
Verdict verify_run(const VerifyRequest& request, Team& team);

}  // namespace grundy
