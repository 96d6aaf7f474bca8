#include "workflow/publish/survey_data_set.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "kernels/support/messages.h"
#include "workflow/publish/description.h"
#include "workflow/store/json_fields.h"
#include "workflow/store/thinned_copy.h"
#include "workflow/survey/saved_survey.h"
#include "workflow/survey/survey_table.h"
#include "workflow/verify/ledger_file.h"

namespace grundy {
namespace {

constexpr const char* kSurveyReadme = R"(# Sprague-Grundy values of {0} games

{7}A move takes counters from one heap and may split the rest, as the game's code allows. The player who cannot move loses.
{1} of the games have a proved period.

| File | Contents |
|---|---|
| survey.csv | One row for each game. Import its codes and signatures as text |
| each folder | The run that the column `run` names, in HDF5, and the certificate of its period; `grundy export` gives its values |
| datapackage.json | The table, as a Frictionless Data Package |
| SHA256SUMS | Checksums of the other files: check them with `sha256sum -c SHA256SUMS` |

To take a game further, copy its folder, and give the copy to `grundy run --out`.

{6}

## How it was verified

By their ledgers, every heap has passed the full, independent check in {5} runs.

Before grundy {2} wrote these files, the survey passed `grundy verify survey {3}`, which reported:

    {4}

`grundy verify FOLDER` checks the runs and matches each row to its run, and with `--full` it checks every heap.
)";

}  // namespace

std::uint64_t write_survey_data_set(const Path& survey, const std::string& verify_options,
                                    const std::vector<std::string>& checked, const Path& folder,
                                    const Settings& settings) {
  SummedFolder out(folder, settings);
  const FileSum table = out.add_text(kSurveyTable, read_file(survey / kSurveyTable).value_or(""));
  const std::vector<SavedRow> rows = read_survey(out.staging() / kSurveyTable);
  const std::vector<std::string> runs = runs_of(rows);
  std::int64_t fully_checked = 0;
  for (const std::string& name : runs) {
    RunReader run(survey / name, settings);
    out.add_folder(name, [&](const Path& path) { write_thinned_copy(run, path); });
    fully_checked += ledger_standing(run).assurance == Assurance::kFull ? 1 : 0;
  }

  const Json resource = {{"name", "survey"},        {"path", kSurveyTable}, {"format", "csv"},
                         {"mediatype", "text/csv"}, {"bytes", table.bytes}, {"hash", "sha256:" + table.sha256}};
  const Json package = {{"profile", "data-package"},
                        {"name", "sprague-grundy-survey"},
                        {"title", "Sprague-Grundy values of " + with_commas(std::ssize(rows)) + " games"},
                        {"grundy", {{"version", GRUNDY_VERSION}}},
                        {"resources", Json::array({resource})}};
  out.add_text(kPackageFile, package.dump(2) + '\n');
  const auto solved = std::ranges::count_if(
      rows, [](const SavedRow& row) { return row.cells.contains("period") && !row.cells.at("period").empty(); });
  out.add_text("README.md",
               fmt::format(fmt::runtime(kSurveyReadme), with_commas(std::ssize(rows)), with_commas(solved),
                           GRUNDY_VERSION, verify_options, fmt::join(checked, "\n    "),
                           with_commas(fully_checked) + " of the " + with_commas(std::ssize(runs)), kArchiveAdvice,
                           fully_checked == std::ssize(runs)
                               ? ""
                               : "**Not every heap has been checked.** See how it was verified, below.\n\n"));
  return out.finish();
}

}  // namespace grundy
