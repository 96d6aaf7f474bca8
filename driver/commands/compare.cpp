#include <iostream>

#include <fmt/format.h>

#include "driver/commands/command.h"
#include "driver/terminal/progress.h"
#include "kernels/rules/numbers.h"
#include "workflow/publish/comparison.h"
#include "workflow/publish/run_comparison.h"

namespace grundy {
namespace {

void print_json(const Comparison& result) {
  const std::optional<Difference>& difference = result.difference;
  const auto field = [](const char* name, std::uint64_t number, bool known = true) {
    std::cout << fmt::format(R"(, "{}": {})", name, known ? fmt::to_string(number) : "null");
  };
  const Difference shown = difference.value_or(Difference{});
  std::cout << "{\"equal\": " << (result.equal() ? "true" : "false");
  field("first_heap", result.first_heap);
  field("last_heap", result.last_heap);
  field("shared", result.shared);
  field("by_signature", result.by_signature);
  field("unchecked", result.unchecked + result.before_start);
  field("first_difference", shown.at, difference.has_value());
  field("value", shown.number, difference.has_value());
  field("other_value", shown.other.value_or(0), shown.other.has_value());
  field("line", shown.line, shown.line > 0);
  field("differing_from", result.differing.value_or(Range{}).first, result.differing.has_value());
  field("differing_to", result.differing.value_or(Range{}).end - 1, result.differing.has_value());
  std::cout << "}\n";
}

std::string difference_text(const Comparison& result, const Difference& found, Table table, const std::string& run,
                            const std::string& other) {
  const std::string line = found.line > 0 ? fmt::format(" (line {})", found.line) : "";
  if (table == Table::kHistogram) {
    return fmt::format("value {}: among heaps {}..{}, {} counts {}, {} counts {}{}", found.at, result.first_heap,
                       result.last_heap, run, found.number, other, found.other.value_or(0), line);
  }
  if (found.surplus)
    return fmt::format("the end: the table {} ends at heap {}, but {} goes on{}", name_of(table), found.at, other,
                       line);
  if (found.in_table && found.other) {
    return fmt::format("heap {}: {} has {}, {} has {}{}", found.at, run, found.number, other, *found.other, line);
  }
  return fmt::format("heap {}, of value {}: only {} has it in the table {}{}", found.at, found.number,
                     found.in_table ? run : other, name_of(table), line);
}

// Heaps have no commas here, so that they can be searched for in the file.
void print_text(const Given& given, Table table, const Comparison& result, Heap last_heap) {
  const std::string run = shown(given["DIR"]);
  const std::string other = given["OTHER"] == "-" ? "standard input" : shown(given["OTHER"]);
  if (result.difference) {
    std::cout << "First difference at " << difference_text(result, *result.difference, table, run, other) << ".\n";
    return;
  }
  if (result.differing) {
    std::cout << fmt::format("First difference among heaps {}..{}, by their signatures.\n", result.differing->first,
                             result.differing->end - 1);
    if (!result.run_recomputes) return;
    std::cout << fmt::format("Both runs recompute them alike, which contradicts the signature of {}.\n",
                             *result.run_recomputes ? other : run);
    return;
  }
  const bool gaps = result.last_heap - result.first_heap + 1 > result.shared;
  const std::string scope = table != Table::kValues ? " of the table " + name_of(table) + ", for"
                            : gaps                  ? ", with gaps, among"
                                                    : " of";
  std::cout << fmt::format("Equal: {} {}{}{} heaps {}..{}.\n", result.shared, table == Table::kValues ? "value" : "row",
                           result.shared == 1 ? "" : "s", scope, result.first_heap, result.last_heap);
  if (result.by_signature > 0) {
    std::cout << fmt::format("Of those, {} were compared one by one, and {} by their signatures.\n",
                             result.shared - result.by_signature, result.by_signature);
  }
  if (result.before_start > 0) {
    std::cout << fmt::format("Not checked: {} in {}, which --shift takes below heap 0.\n", result.before_start, other);
  }
  if (result.unchecked == 0) return;
  std::cout << fmt::format("Not checked: {} more in {}, since {} ends at heap {}.\n", result.unchecked, other, run,
                           last_heap);
}

std::optional<Heap> shift_of(const Given& given) {
  if (!given.has("--shift")) return std::nullopt;
  const std::string_view text = given["--shift"];
  // In -2+1, the sign could belong to the 2 or to the whole.
  const std::string_view digits = text.substr(text.find_first_of("+-") == 0 ? 1 : 0);
  const Heap size = parse_count(digits, "--shift");
  if (size > kMaxShift || (text.starts_with('-') && digits.find_first_of("+-") != std::string_view::npos)) {
    throw InputError("--shift " + quoted(text) + ": write one number from -2^61 to 2^61");
  }
  return text.starts_with('-') ? -size : size;
}

FileToCompare file_to_compare(const Given& given) {
  FileToCompare file;
  file.path = given["OTHER"];
  if (given.has("--table")) file.table = parse_table(given["--table"]);
  file.terms = parse_terms(file.table.value_or(Table::kValues), given.text("--terms"));
  file.skipped_lines = given.count("--skip").value_or(0);
  file.digits = given.has("--digits");
  file.shift = shift_of(given);
  if (file.digits && file.table.value_or(Table::kValues) != Table::kValues)
    throw InputError("--digits is only for values");
  return file;
}

ExitCode compare_command(const Given& given) {
  const Bounds bounds = given.bounds();
  const FileToCompare file = file_to_compare(given);
  const Table table = file.table.value_or(Table::kValues);
  Settings settings = given.settings();
  StageProgress stages;
  stages.watch(settings);
  RunReader reader(given["DIR"], settings);

  Comparison result;
  std::error_code ignored;
  if (std::filesystem::is_directory(given["OTHER"], ignored)) {
    if (table != Table::kValues || given.has("--skip") || file.digits) {
      throw InputError("two runs are compared by their values; --table, --skip and --digits are for a file");
    }
    RunReader other(given["OTHER"], settings);
    result = compare_runs(reader, other, bounds, file.shift);
  } else {
    result = compare_file(reader, file, bounds);
    // Where a file of another kind parts from the values.
    if (!file.table && result.fitting_shift == 0 && result.difference &&
        result.difference->at <= result.first_heap + 1) {
      stages.clear();
      tell(result.difference->line > 0
               ? "it was read as values; for another table, such as zeros or a histogram, add --table"
               : "if it is an array of values that start at another heap, give that with --from");
    }
  }

  stages.clear();
  if (result.fitting_shift != 0) {
    tell(fmt::format("the two may only count heaps differently: their first ones agree with --shift {}",
                     result.fitting_shift));
  }
  if (given.has("--json")) {
    print_json(result);
  } else {
    print_text(given, table, result, reader.last_heap());
  }
  return result.equal() ? kDone : kFailed;
}

}  // namespace

const Command kCompareCommand{
    "compare",
    "Check a run against another run, or a file of values or a table, and name the first heap that differs",
    "  grundy compare runs/0.161 runs/0.36\n"
    "  grundy compare runs/grundy b002188.txt\n"
    "  grundy compare runs/grundy list.txt --from 1\n"
    "  grundy compare runs/0.07 runs/0.137 --shift 1\n"
    "  grundy compare runs/grundy counts.csv --table histogram --to 2^20",
    {{Flag::kRequired, "DIR", "", "The run's folder"},
     {Flag::kRequired, "OTHER", "",
      "Another run's folder or its info --json, or a file of values or a table; - is standard input"},
     {Flag::kOptional, "--from", "A", "The heap of a plain list's first value; else the first heap to compare"},
     {Flag::kOptional, "--to", "N", "The last heap to compare"},
     {Flag::kOptional, "--shift", "K", "OTHER's term n is heap n + K; K may be negative"},
     {Flag::kOptional, "--table", "values|zeros|records|rare|exceptions|histogram",
      "What the file holds (default: values)"},
     {Flag::kOptional, "--terms", "heaps|values", "It has only these, of its records, rare heaps or exceptions"},
     {Flag::kOptional, "--skip", "LINES", "Leave out so many lines at its top"},
     {Flag::kSwitch, "--digits", "", "Each digit is the value of one heap; a or A is 10, and z is 35"},
     {Flag::kOptional, "--threads", "T", "Threads for recomputing values that are not stored"},
     {Flag::kSwitch, "--json", "", "Print the result as JSON"}},
    compare_command,
};

}  // namespace grundy
