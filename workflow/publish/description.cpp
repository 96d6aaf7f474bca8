#include "workflow/publish/description.h"

#include <algorithm>
#include <cctype>

#include <fmt/ranges.h>

#include "kernels/check/findings.h"
#include "kernels/rules/folder_name.h"
#include "kernels/rules/rules.h"
#include "kernels/support/messages.h"
#include "workflow/publish/run_search.h"
#include "workflow/store/json_fields.h"
#include "workflow/verify/ledger_file.h"

namespace grundy {
namespace {

bool is_grundys_game(const RunSummary& run) { return run.game.name() == "grundy"; }

std::string title(const RunSummary& run, const std::string& quote) {
  return "Sprague-Grundy values of " +
         (is_grundys_game(run) ? "Grundy's Game" : "the game " + quote + brief_name(run.game.name()) + quote);
}

// A game's name has no single quote.
std::string shell_word(const std::string& name) {
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '.'; };
  return std::ranges::all_of(name, plain) ? name : "'" + name + "'";
}

std::string contents(const DataFile& file, const DataSet& set) {
  if (file.name == kSetFile) return "The numbers of the game's set";
  if (!file.table) return "The proof of the period: the theorem, and the heaps that it needs";
  const std::string heaps = "heaps 0.." + with_commas(file.last_heap);
  switch (*file.table) {
    case Table::kValues:
      return "The values of " + heaps + ", " + set.format.layout;
    case Table::kRecords:
      return "Each new largest value, and its heap, among " + heaps;
    case Table::kZeros:
      return "The heaps of value 0, which the player to move loses, among " + heaps;
    case Table::kRare:
      return "The rare heaps and their values, among " + heaps;
    default:
      return "How often each value occurs among " + heaps;
  }
}

Json table_schema(Table table) {
  const auto field = [](const char* name, const char* description) {
    return Json{{"name", name}, {"type", "integer"}, {"description", description}};
  };
  Json fields = Json::array();
  if (table != Table::kHistogram) fields.push_back(field("heap", "The number of counters in the heap"));
  if (table != Table::kZeros) fields.push_back(field("value", "The Sprague-Grundy value"));
  if (table == Table::kHistogram) fields.push_back(field("count", "How many heaps have the value"));
  return {{"fields", fields}, {"primaryKey", fields.front()["name"]}};
}

Json resource(const DataFile& file, const DataSet& set) {
  const std::string format = Path(file.name).extension().string().substr(1);
  const bool text = format == "txt" || format == "list";
  Json entry = {{"name", Path(file.name).stem().string()},
                {"path", file.name},
                {"description", contents(file, set)},
                {"profile", format == "csv" ? "tabular-data-resource" : "data-resource"},
                {"format", format},
                {"mediatype", format == "csv"    ? "text/csv"
                              : format == "json" ? "application/json"
                              : text             ? "text/plain"
                                                 : "application/octet-stream"},
                {"bytes", file.sum.bytes},
                {"hash", "sha256:" + file.sum.sha256}};
  if (file.table && format == "csv") {
    entry["encoding"] = "utf-8";
    entry["dialect"] = {{"delimiter", ","}, {"doubleQuote", true}, {"lineTerminator", "\n"}};
    entry["schema"] = table_schema(*file.table);
  }
  return entry;
}

std::string results(const RunSummary& run) {
  const Statistics& statistics = run.statistics;
  std::string text = fmt::format(
      "- Game: `{}`.\n- Heaps computed: 0..{}.\n"
      "- Signature: `{:08x}`, the CRC-32 of their values as little-endian 32-bit integers.\n"
      "- Largest value: {}, first at heap {}.\n",
      brief_name(run.game.name()), run.last_heap(), statistics.signature, statistics.max_value(),
      statistics.max_heap());
  if (const auto rare = statistics.rare(run.game)) {
    const std::string last = rare_heaps_recur(run)
                                 ? " among these, and infinitely many in all, since the period holds one"
                             : rare->count > 0 ? fmt::format(", the last at heap {}", rare->last)
                                               : "";
    const std::string swap = rare->mask.swaps_at(1) ? "odd" : "even";
    text += fmt::format("- Rare heaps: {}{}. Heap n is rare if G(n) has an even number of the bits of the mask {}{}.\n",
                        rare->count, last, rare->mask.bits,
                        rare->mask.phase ? ", and the other way round if n is " + swap : "");
  }
  if (!run.proof) return text + "- No period is proved.\n";
  const bool plain = run.proof->saltus == 0;
  return text +
         fmt::format("- {}, proved: G(n + {}) = G(n){} for all n >= {}, and none of the numbers can be smaller.\n",
                     plain ? "Period" : "Arithmetic period", run.proof->period,
                     plain ? "" : fmt::format(" + {}", run.proof->saltus), run.proof->preperiod);
}

std::string game_word(const RunSummary& run) {
  const std::string& name = run.game.name();
  return shell_word(brief_name(name) == name ? name : fmt::format("{}:@{}", name.substr(0, name.find(':')), kSetFile));
}

std::string uses(const RunSummary& run) {
  return fmt::format(
      "Within this folder, the program grundy reads any heap, checks all of them, and goes on from a copy:\n\n"
      "    grundy export . values --from {1} --to {0}\n"
      "    grundy verify . --full\n"
      "    cp -r {2} ../my-run && grundy run {3} --out ../my-run --to {4}{5}\n\n{6}\n",
      run.last_heap(), std::max<Heap>(run.last_heap() - 9, 0), kPublishedRun, game_word(run),
      std::min(2 * run.statistics.size, kMaxHeap), run.proof ? " --no-period" : "", kArchiveAdvice);
}

std::string full_check_text(const RunSummary& run, const Ranges& passed) {
  if (passed.empty()) return "By the run's ledger, no heap has had the full, independent check.";
  std::vector<std::string> ranges(passed.size());
  std::ranges::transform(passed, ranges.begin(), heaps_text);
  const bool all = passed == Ranges{{0, run.statistics.size}};
  return fmt::format("By the run's ledger, {} have passed the full, independent check{}.", fmt::join(ranges, " and "),
                     all ? ": all that were computed" : ", and the others have not had it");
}

std::string commands(const RunSummary& run, const DataSet& set) {
  const std::string start = fmt::format("    grundy run {} --to {} --out run{}", game_word(run), run.last_heap(),
                                        run.keep == Keep::kWaypoints ? " --keep waypoints" : "");
  std::string text = fmt::format(
      "Computed by grundy {}, and written by grundy {}. These commands write the same values and tables:\n\n"
      "{}{} --no-period\n    grundy publish run -o data --to {} --format {}\n",
      run.provenance.version, GRUNDY_VERSION, run.proof ? start + '\n' : "", start, set.last_value, set.format.name);
  if (!run.proof) return text;
  return text +
         "\nThe first command proves the period, and the second fills in the heaps that it may have left.\n"
         "The heap at which a run finds its proof can depend on where it was resumed. So another run's certificate\n"
         "may cite other ranges, and its proof may need a larger `--to`, which lengthens the tables.\n";
}

}  // namespace

std::string data_package(const RunSummary& run, const DataSet& set) {
  Json resources = Json::array();
  for (const DataFile& file : set.files) resources.push_back(resource(file, set));
  const std::optional<RareHeaps> rare = run.statistics.rare(run.game);
  const std::optional<Proof> plain = if_plain(run.proof);
  const Json package = {
      {"profile", "data-package"},
      {"name", lower_case("sprague-grundy-values-" + folder_name(run.game))},
      {"title", title(run, "")},
      {"description", title(run, "") + ", computed for heaps 0.." + with_commas(run.last_heap()) + "."},
      {"keywords", {"combinatorial game theory", "Sprague-Grundy values", "take-and-break games"}},
      {"grundy",
       {{"version", GRUNDY_VERSION},
        {"game", run.game.name()},
        {"last_heap", run.last_heap()},
        {"verified_to", or_null(LedgerStanding{.passed = set.passed, .claims = {}}.verified_to())},
        {"signature", signature_text(run.statistics.signature)},
        {"mask", rare ? Json(rare->mask.bits) : Json()},
        {"phase", rare ? or_null(rare->mask.phase) : Json()},
        {"period", plain ? Json(plain->period) : Json()},
        {"preperiod", plain ? Json(plain->preperiod) : Json()},
        {"arithmetic", arithmetic_json(run.proof)}}},
      {"resources", resources}};
  return package.dump(2) + '\n';
}

std::string data_readme(const RunSummary& run, const DataSet& set) {
  std::string text = fmt::format(
      "# {}\n\n{}{}\nThe player who cannot move loses. G(n) is the Sprague-Grundy value of one heap of n counters.\n\n"
      "## Results\n\n{}\n## Files\n\n| File | Contents |\n|---|---|\n",
      title(run, "`"),
      set.passed == Ranges{{0, run.statistics.size}}
          ? ""
          : "**Not every heap has been checked.** " + full_check_text(run, set.passed) + "\n\n",
      is_grundys_game(run) ? "A move splits one heap into two non-empty heaps of different sizes."
                           : "A move takes counters from one heap and may split the rest, as the game's code allows.",
      results(run));
  for (const DataFile& file : set.files) text += fmt::format("| {} | {} |\n", file.name, contents(file, set));
  text +=
      "| run/ | The run, in HDF5. Every value follows from those that it stores |\n"
      "| datapackage.json | The files and their columns, as a Frictionless Data Package |\n"
      "| SHA256SUMS | Checksums of the other files: check them with `sha256sum -c SHA256SUMS` |\n";
  if (set.last_value > run.last_heap())
    text += fmt::format("\nValues past heap {} follow from the period.\n", run.last_heap());
  text += "\n## Using it\n\n" + uses(run) + "\n## How it was verified\n\n" + full_check_text(run, set.passed) +
          "\n\nBefore these files were written, the run passed `grundy verify run " + set.verify_options +
          "`, which reported:\n\n";
  for (const std::string& line : set.checked) text += "    " + line + '\n';
  return text + "\n## Reproducing it\n\n" + commands(run, set);
}

}  // namespace grundy
