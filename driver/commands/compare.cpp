#include <iostream>

#include <fmt/format.h>

#include "driver/commands/command.h"
#include "driver/terminal/progress.h"
#include "kernels/runs/export/comparison.h"

namespace grundy {
namespace {

void print_json(const Comparison& result) {
  const std::optional<Difference>& difference = result.difference;
  const auto field = [](const char* name, std::int64_t number, bool known = true) {
    std::cout << fmt::format(R"(, "{}": {})", name, known ? fmt::to_string(number) : "null");
  };
  const Difference shown = difference.value_or(Difference{});
  std::cout << "{\"equal\": " << (difference ? "false" : "true");
  field("first_heap", result.first_heap);
  field("last_heap", result.last_heap);
  field("shared", result.shared);
  field("unchecked", result.unchecked);
  field("first_difference", shown.heap, difference.has_value());
  field("value", shown.value, difference.has_value());
  field("other_value", shown.other_value, difference.has_value());
  field("line", shown.line, shown.line > 0);
  std::cout << "}\n";
}

// Heaps have no commas here, so that they can be searched for in the file.
void print_text(const Given& given, const Comparison& result, Heap last_heap) {
  const std::string other = given["OTHER"] == "-" ? "standard input" : shown(given["OTHER"]);
  if (const auto& found = result.difference) {
    std::cout << fmt::format("First difference at heap {}: {} has {}, {} has {}{}.\n", found->heap, shown(given["DIR"]),
                             found->value, other, found->other_value,
                             found->line > 0 ? fmt::format(" (line {})", found->line) : "");
    return;
  }
  const bool gaps = result.last_heap - result.first_heap + 1 > result.shared;
  std::cout << fmt::format("Equal: {} value{}{} heaps {}..{}.\n", result.shared, result.shared == 1 ? "" : "s",
                           gaps ? ", with gaps, among" : " of", result.first_heap, result.last_heap);
  if (result.unchecked == 0) return;
  std::cout << fmt::format("Not checked: {} more in {}, since {} ends at heap {}.\n", result.unchecked, other,
                           shown(given["DIR"]), last_heap);
}

ExitCode compare_command(const Given& given) {
  const Bounds bounds = given.bounds();
  Settings settings = given.settings();
  StageProgress stages;
  stages.watch(settings);
  RunReader reader(given["DIR"], settings);

  Comparison result;
  std::error_code ignored;
  if (std::filesystem::is_directory(given["OTHER"], ignored)) {
    RunReader other(given["OTHER"], settings);
    result = compare_runs(reader, other, bounds.from.value_or(0), bounds.to);
  } else {
    result = compare_listing(reader, given["OTHER"], bounds.from, bounds.to);
  }

  stages.clear();
  if (given.has("--json")) {
    print_json(result);
  } else {
    print_text(given, result, reader.last_heap());
  }
  return result.difference ? kFailed : kDone;
}

}  // namespace

const Command kCompareCommand{
    "compare",
    "Check a run against another run or a file of values, and name the first heap that differs",
    "  grundy compare runs/0.161 runs/0.36\n"
    "  grundy compare runs/grundy b002188.txt\n"
    "  grundy compare runs/grundy list.txt --from 1",
    {{Flag::kRequired, "DIR", "", "The run's folder"},
     {Flag::kRequired, "OTHER", "", "Another run's folder, or a b-file, CSV table or list; - is standard input"},
     {Flag::kOptional, "--from", "A", "The heap of a plain list's first value; else the first heap to compare"},
     {Flag::kOptional, "--to", "N", "The last heap to compare"},
     {Flag::kOptional, "--threads", "T", "Threads for recomputing values that are not stored"},
     {Flag::kSwitch, "--json", "", "Print the result as JSON"}},
    compare_command,
};

}  // namespace grundy
