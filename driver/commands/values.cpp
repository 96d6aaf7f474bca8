#include <unistd.h>

#include "driver/commands/command.h"
#include "driver/terminal/forecast_output.h"
#include "driver/terminal/progress.h"
#include "kernels/library/library.h"
#include "kernels/runs/export/value_writer.h"
#include "kernels/runs/store/run_folder.h"
#include "kernels/runs/store/run_reader.h"

namespace grundy {
namespace {

ValueFormat parse_value_format(std::string_view name) {
  if (name == "list") return ValueFormat::kList;
  if (name == "bfile") return ValueFormat::kBFile;
  if (name == "csv") return ValueFormat::kCsv;
  if (name == "json") return ValueFormat::kJson;
  if (name == "u32") return ValueFormat::kU32;
  if (name == "npy") return ValueFormat::kNpy;
  throw InputError("--format " + quoted(name) + ": choose list, bfile, csv, json, u32 or npy");
}

void write_computed(const Game& game, Range heaps, const Settings& settings, ValueWriter& writer) {
  Progress progress(game.name(), heaps.end);
  progress.update(0);
  const bool shares_screen = isatty(STDOUT_FILENO) != 0;
  EarlyWarnings warnings(heaps.end - 1, settings.memory_bytes);
  std::optional<Forecaster> forecaster;
  const auto show = [&](const Sequence& sequence) {
    if (!forecaster) forecaster.emplace(sequence, settings);
    if (forecaster->note_batch()) {
      const Forecast forecast = forecaster->forecast(heaps.end);
      progress.expect(pace_of(forecast));
      warnings.consider(forecast, [&](const std::string& warning) {
        progress.clear();
        tell(warning);
      });
    }
    const Heap proved = sequence.size();
    shares_screen&& proved > heaps.first ? progress.clear() : progress.update(proved);
  };
  stream_values(game, heaps, settings, show, [&](std::span<const Value> values) { writer.write(values); });
}

// The game's run under runs/, if it has a period that reaches further than its values: a proof may have taken days.
std::unique_ptr<RunReader> solved_run(const Game& game, Range heaps, const Settings& settings) {
  const Path folder = default_folder(game);
  if (!is_run_folder(folder)) return nullptr;
  try {
    auto run = std::make_unique<RunReader>(folder, settings);
    if (run->game() == game && run->summary().period && heaps.end > run->last_heap()) return run;
  } catch (const Error& error) {
    tell("not using " + shown(folder) + ": " + error.what());
  }
  return nullptr;
}

ExitCode values_command(const Given& given) {
  const Game game = Game::parse(given["GAME"]);
  const Bounds bounds = given.bounds();
  const Range heaps{bounds.from.value_or(0), bounds.to.value_or(0) + 1};
  const ValueFormat format = parse_value_format(given.text("--format").value_or("list"));
  refuse_binary_on_terminal(format);
  Settings settings = given.settings();
  settings.memory_bytes = default_memory_cap({crew_size(settings)});
  StageProgress stages;
  if (isatty(STDOUT_FILENO) == 0) stages.watch(settings);

  write_standard_output([&](const ByteSink& out) {
    ValueWriter writer(format, game, heaps, out);
    if (const auto solved = solved_run(game, heaps, settings)) {
      read_in_pieces(*solved, heaps, [&](Heap, std::span<const Value> values) { writer.write(values); });
    } else {
      write_computed(game, heaps, settings, writer);
    }
    writer.finish();
  });
  return kDone;
}

}  // namespace

const Command kValuesCommand{
    "values",
    "Print a game's values, and store nothing",
    "  grundy values grundy --to 20\n"
    "  grundy values 0.6 --to 10000 --format bfile > officers.txt\n"
    "  grundy values kayles --from 1e18 --to 1e18+11      by the period, once it is proved\n"
    "If runs/GAME holds a proved period, and --to is past that run's last heap, the values are read from it.",
    {{Flag::kRequired, "GAME", "", "A code such as 0.77, or a name such as grundy"},
     {Flag::kRequired, "--to", "N", "The last heap, such as 1000 or 2^20"},
     {Flag::kOptional, "--from", "A", "The first heap (default: 0)"},
     {Flag::kOptional, "--format", "F", "list (the default), bfile, csv, json, u32 or npy"},
     {Flag::kOptional, "--threads", "T", "Default: as many of the CPUs allowed as the game can use"}},
    values_command,
};

}  // namespace grundy
