#include "workflow/publish/folder_check.h"

#include <unistd.h>

#include "workflow/publish/data_set_check.h"
#include "workflow/store/data_set_layout.h"
#include "workflow/survey/saved_survey.h"
#include "workflow/survey/survey_check.h"
#include "workflow/verify/ledger_file.h"
#include "workflow/verify/verify.h"

namespace grundy {
namespace {

// Either of the two files may be what is missing.
bool is_published(const Path& folder) {
  std::error_code ignored;
  return is_data_set(folder) ||
         (!folder.empty() && !is_run_folder(folder) && std::filesystem::exists(folder / kPackageFile, ignored));
}

void remove_ledgers(const Path& data_set) {
  std::error_code ignored;
  std::filesystem::remove(data_set / kLedgerFile, ignored);
  for (const Path& entry : std::filesystem::directory_iterator(data_set))
    std::filesystem::remove(entry / kLedgerFile, ignored);
}

}  // namespace

Verdict verify_folder(VerifyRequest request, Team& team) {
  const bool survey = team.leader_says(survey_table_in(request.folder).has_value());
  const bool published = team.leader_says(is_published(request.folder));
  request.skips_rest = !survey && !published;
  if (request.skips_rest) return verify_run(request, team);

  Verdict verdict;
  if (published) request.keeps_ledger = ::access(request.folder.c_str(), W_OK) == 0;
  team.together([&] {
    if (team.leads() && published) attempt(verdict, [&] { check_package(request.folder, request.settings, verdict); });
  });
  if (team.leader_says(!verdict.failure && !verdict.stopped))
    (survey ? check_survey : check_data_set)(request, team, verdict);

  // In a data set, a ledger serves only to resume a check. One that has ended leaves the folder as it was published.
  team.together([&] {
    if (team.leads() && published && request.full && !verdict.stopped) remove_ledgers(request.folder);
  });
  return verdict;
}

}  // namespace grundy
