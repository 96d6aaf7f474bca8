#include "driver/commands/command.h"
#include "driver/terminal/progress.h"
#include "workflow/publish/output_file.h"
#include "workflow/publish/table_formats.h"

namespace grundy {
namespace {

ExitCode table_command(const Given& given) {
  if (!given.has("DIR")) throw InputError("name the folders of one or more runs or surveys");
  const std::optional<Path> file = given.output_file();
  TableLayout layout;
  layout.format = choose_table_format(given.text("--format"), file);
  if (given.has("--columns")) layout.columns = choose_columns(given["--columns"]);
  if (given.has("--sort")) layout.sort = choose_column(given["--sort"]);
  if (file) refuse_own_file(*file);

  Settings settings = given.settings();
  StageProgress stages;
  stages.watch(settings);
  std::vector<PaperRow> rows;
  for (const std::string& folder : given.texts.at("DIR"))
    std::ranges::move(paper_rows(folder, settings), std::back_inserter(rows));
  stages.clear();
  if (given.has("--open")) std::erase_if(rows, [](const PaperRow& row) { return !is_open(row.figures); });

  const std::string text = table_text(rows, layout);
  if (file) {
    OutputFile output(*file, 0);
    output.sink()(text);
    output.commit();
  } else {
    write_standard_output([&](const ByteSink& out) { out(text); });
  }
  return kDone;
}

}  // namespace

const Command kTableCommand{
    "table",
    "Tabulate runs and surveys for a paper",
    "  grundy table runs/0.16 runs/0.56\n"
    "  grundy table octal --open --sort agreement\n"
    "  grundy table octal --columns game,period,preperiod,exceptions -o periods.tex",
    {{Flag::kList, "DIR", "", "Folders of runs or surveys"},
     {Flag::kOptional, "--format", "markdown|latex|csv|json", "Default: by the file's extension, or markdown"},
     {Flag::kOptional, "--columns", "A,B",
      "Some of the usual columns, in this order; also phase, signature, apparent_period and apparent_saltus"},
     {Flag::kSwitch, "--open", "", "Only the games without a proved period"},
     {Flag::kOptional, "--sort", "COLUMN", "The smallest first, but the highest agreement"},
     {Flag::kOptional, "-o,--output", "FILE", "Write to this file"}},
    table_command,
};

}  // namespace grundy
