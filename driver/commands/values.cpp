#include <unistd.h>

#include <utility>

#include <fmt/ranges.h>

#include "driver/commands/command.h"
#include "driver/terminal/progress.h"
#include "kernels/library/library.h"
#include "kernels/play/boards.h"
#include "kernels/play/misere/misere.h"
#include "kernels/play/misere/subtraction.h"
#include "workflow/publish/output_file.h"
#include "workflow/publish/tables.h"
#include "workflow/run/early_warnings.h"
#include "workflow/store/run_folder.h"
#include "workflow/store/run_reader.h"
#include "workflow/text/set_file.h"

namespace grundy {
namespace {

using TakeValues = std::function<void(std::span<const Value>)>;

// The game's run under runs/, if that holds the range, or is a better start for it than heap 0. A run that has never
// looked for a period is not, since it may have passed one long ago.
std::unique_ptr<RunReader> useful_run(const Game& game, Range heaps, const Settings& settings) {
  const Path folder = default_folder(game);
  if (!is_run_folder(folder)) return nullptr;
  try {
    auto run = std::make_unique<RunReader>(folder, settings);
    const Index& index = run->index();
    const bool searched = index.period_search && (index.searched_size > 0 || index.period_search->last_stop > 0);
    if (run->game() == game && (heaps.end - 1 <= run->last_heap() || index.summary.proof || searched)) return run;
  } catch (const Error& error) {
    tell("not using " + shown(folder) + ": " + error.what());
  }
  return nullptr;
}

// Writes a range of one game in one format.
struct Listing {
  const Game& game;
  Range heaps;
  ValueFormat format;
  const Settings& settings;
  bool on_screen;

  void write_normal(const ByteSink& out) const {
    ValueWriter writer(format, game, heaps, out);
    take_normal([&](std::span<const Value> values) { writer.write(values); });
    writer.finish();
  }

  void write_misere(bool genus, const ByteSink& plain_out) const {
    bool unmarked = format == ValueFormat::kJson;
    const ByteSink out = [&](std::string_view bytes) {
      if (!std::exchange(unmarked, false)) return plain_out(bytes);
      plain_out(std::string(bytes).insert(1, R"("misere": true, )"));
    };
    if (!is_subtraction_game(game.rules())) return genus ? out(searched_genera()) : write_searched_values(out);
    if (!genus) return write_nim_values(out);
    format == ValueFormat::kJson ? write_nim_genera_json(out) : write_normal(out);
  }

 private:
  void take_normal(const TakeValues& take) const {
    Range left = heaps;
    const auto write = [&](std::span<const Value> values) {
      settings.poll();
      take(values);
      left.first += std::ssize(values);
    };
    if (const auto run = useful_run(game, heaps, settings)) {
      try {
        return take_from(*run, write);
      } catch (const DamagedFile& damage) {
        tell("not using " + shown(run->folder()) + ": " + damage.what());
      }
    }
    Sequence sequence(game, settings);
    take_computed(sequence, PeriodSearch(game), left, write);
  }

  // The heaps past an open run's end are computed from its checkpoint, and the run stays as it is.
  void take_from(RunReader& run, const TakeValues& take) const {
    if (run.summary().proof || heaps.end - 1 <= run.last_heap()) {
      run.require(heaps.end - 1);
      return read_in_pieces(run, heaps, [&](Heap, std::span<const Value> values) { take(values); });
    }
    Sequence sequence(game, settings, &run, run.summary().state);
    take_computed(sequence, PeriodSearch(game, run.index().period_search.value()), heaps, take);
  }

  void take_computed(Sequence& sequence, PeriodSearch search, Range wanted, const TakeValues& take) const {
    Progress progress(game.name(), wanted.end);
    progress.update(sequence.size());
    EarlyWarnings warnings(wanted.end - 1, settings.memory_bytes);
    const auto warn = [&](const std::string& warning) {
      progress.clear();
      tell(warning);
    };
    const auto show = [&](const Sequence&) {
      if (const auto forecast = warnings.watch(sequence, settings, warn)) progress.expect(pace_of(*forecast));
      (on_screen && sequence.size() > heaps.first) ? progress.clear() : progress.update(sequence.size());
      settings.poll();
    };
    stream_values(sequence, std::move(search), wanted, show, take);
  }

  void write_nim_values(const ByteSink& out) const {
    ValueWriter writer(format, game, heaps, out);
    std::vector<Value> misere;
    take_normal([&](std::span<const Value> values) {
      misere.resize(values.size());
      std::ranges::transform(values, misere.begin(), misere_value_of_nim_heap);
      writer.write(misere);
    });
    writer.finish();
  }

  // The genus of a Nim-heap is its size, but in JSON a genus is a string.
  void write_nim_genera_json(const ByteSink& out) const {
    std::string before = json_opening(game, heaps, "values");
    take_normal([&](std::span<const Value> values) {
      out(fmt::format(R"({}"{}")", std::exchange(before, ", "), fmt::join(values, R"(", ")")));
    });
    out("]}\n");
  }

  std::string searched_genera() const {
    Misere misere(game, {heaps.end - 1}, [&] { settings.poll(); });
    std::vector<std::string> genera;
    for (Heap heap = heaps.first; heap < heaps.end; ++heap) genera.push_back(misere.genus(heap));
    return genera_text(format, game, heaps, genera);
  }

  // The search refuses a range that is longer than this.
  void write_searched_values(const ByteSink& out) const {
    std::vector<Value> values(std::min(heaps.size(), kMaxMisereHeap + 2));
    fill_misere_values(game, heaps.end - std::ssize(values), values, settings, [](Heap) {});
    ValueWriter writer(format, game, heaps, out);
    writer.write(values);
    writer.finish();
  }
};

ExitCode values_command(const Given& given) {
  const Game game = read_game(given["GAME"], tell);
  const Bounds bounds = given.bounds();
  const Range heaps{bounds.from.value_or(0), bounds.to.value_or(0) + 1};
  const std::optional<Path> file = given.output_file();
  const ValueFormat format = choose_stream_format(given.text("--format"), file);
  const bool genus = given.has("--genus");
  if (genus && given.has("--misere")) throw InputError("choose --misere or --genus; a genus holds the misere value");
  if (genus && is_binary(format)) throw InputError("a genus is text; choose list, bfile, csv or json");
  Settings settings = given.settings();
  const bool on_screen = !file && isatty(STDOUT_FILENO) != 0;
  StageProgress stages;
  if (!on_screen) stages.watch(settings);

  if (names_treblecross(given["GAME"])) tell(kBoardsAreNotHeaps);
  const Listing listing{game, heaps, format, settings, on_screen};
  const auto write = [&](const ByteSink& out) {
    genus || given.has("--misere") ? listing.write_misere(genus, out) : listing.write_normal(out);
  };
  if (!file) {
    refuse_binary_on_terminal(format);
    write_standard_output(write);
    return kDone;
  }
  write_or_stop(*file, [&] {
    OutputFile output(*file, least_bytes_of_values(heaps, format));
    write(output.sink());
    output.commit();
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
    "  grundy values grundy --to 50 --genus               in misere play\n"
    "What runs/GAME holds, or its period gives, is read from it. That run is not changed.",
    {{Flag::kRequired, "GAME", "", "A code such as 0.77, or a name such as grundy"},
     {Flag::kRequired, "--to", "N", "The last heap, such as 1000 or 2^20"},
     {Flag::kOptional, "--from", "A", "The first heap (default: 0)"},
     {Flag::kOptional, "--format", "F", "list (the default), bfile, csv, json, u32 or npy"},
     {Flag::kOptional, "-o,--output", "FILE", "Write to this file, in the format of its extension"},
     {Flag::kSwitch, "--misere", "", "Misere nim-values: who cannot move wins, and 0 is a lost heap"},
     {Flag::kSwitch, "--genus", "", "Each heap's genus in misere play, such as 3^1431"},
     {Flag::kOptional, "--threads", "T", "Default: as many of the CPUs allowed as the game can use"}},
    values_command,
};

}  // namespace grundy
