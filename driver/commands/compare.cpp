#include <iostream>

#include <fmt/format.h>

#include "driver/commands/command.h"
#include "driver/commands/flags.h"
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

class CompareCommand : public Command {
 public:
  Help help() const override {
    return {"compare", "Check a run against another run or a file of values, and name the first heap that differs",
            "  grundy compare runs/0.161 runs/0.36\n"
            "  grundy compare runs/grundy b002188.txt\n"
            "  grundy compare runs/grundy list.txt --from 1"};
  }

  void declare(Arguments& arguments) override {
    arguments.required("DIR", "", folder_, "The run's folder");
    arguments.required("OTHER", "", other_,
                       "Another run's folder, or a b-file, CSV table or list; - is standard input");
    arguments.optional("--from", "A", from_, "The heap of a plain list's first value; else the first heap to compare");
    arguments.optional("--to", "N", to_, "The last heap to compare");
    arguments.optional("--threads", "T", threads_, "Threads for recomputing values that are not stored");
    arguments.flag("--json", json_, "Print the result as JSON");
  }

  ExitCode run() override {
    const Bounds bounds(from_, to_);
    Settings settings;
    settings.threads = thread_count(threads_);
    StageProgress stages;
    stages.watch(settings);
    RunReader reader(folder_, settings);

    Comparison result;
    std::error_code ignored;
    if (std::filesystem::is_directory(other_, ignored)) {
      RunReader other(other_, settings);
      result = compare_runs(reader, other, bounds.from.value_or(0), bounds.to);
    } else {
      result = compare_listing(reader, other_, bounds.from, bounds.to);
    }

    stages.clear();
    if (json_) {
      print_json(result);
    } else {
      print_text(result, reader.last_heap());
    }
    return result.difference ? kFailed : kDone;
  }

 private:
  // Heaps have no commas here, so that they can be searched for in the file.
  void print_text(const Comparison& result, Heap last_heap) const {
    const std::string other = other_ == "-" ? "standard input" : shown(other_);
    if (const auto& found = result.difference) {
      std::cout << fmt::format("First difference at heap {}: {} has {}, {} has {}{}.\n", found->heap, shown(folder_),
                               found->value, other, found->other_value,
                               found->line > 0 ? fmt::format(" (line {})", found->line) : "");
      return;
    }
    const bool gaps = result.last_heap - result.first_heap + 1 > result.shared;
    std::cout << fmt::format("Equal: {} value{}{} heaps {}..{}.\n", result.shared, result.shared == 1 ? "" : "s",
                             gaps ? ", with gaps, among" : " of", result.first_heap, result.last_heap);
    if (result.unchecked == 0) return;
    std::cout << fmt::format("Not checked: {} more in {}, since {} ends at heap {}.\n", result.unchecked, other,
                             shown(folder_), last_heap);
  }

  std::string folder_;
  std::string other_;
  std::optional<std::string> from_, to_, threads_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace grundy
