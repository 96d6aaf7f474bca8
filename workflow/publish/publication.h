// Verifies a run or a survey, and writes it as a data set.
#pragma once

#include "workflow/cluster/team.h"
#include "workflow/publish/formats.h"
#include "workflow/verify/verdict.h"

namespace grundy {

struct PublishRequest {
  Path folder;
  Path output;
  std::optional<Heap> to;              // the last heap in the file of values; by default the run's
  std::optional<ExportFormat> format;  // of that file; by default CSV
  std::int64_t samples = 0;  // if not 0, only so many heaps are checked, in place of all that the ledger lacks
  Settings settings;
  Notice notice = ignore_notice;
};

struct Publication {
  Verdict verdict;                 // if it is stopped, nothing was written, and the same call resumes the check
  std::optional<Heap> last_value;  // nothing for a survey
};

// Collective; the leader gets the result. All bad input is found before the verification, which may take hours.
// Throws Error, with nothing written, if that fails.
Publication publish(const PublishRequest& request, Team& team);

}  // namespace grundy
