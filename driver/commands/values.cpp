#include <unistd.h>

#include <algorithm>

#include "driver/commands/command.h"
#include "driver/commands/flags.h"
#include "driver/terminal/progress.h"
#include "driver/terminal/standard_streams.h"
#include "kernels/period/advance.h"
#include "kernels/period/periodic_source.h"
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

// Writes the heaps from `first` on.
class WriterSink : public Sink {
 public:
  WriterSink(ValueWriter& writer, Heap first) : writer_(writer), first_(first) {}

  Step prepare(const Block& block) override {
    const Heap skipped = std::max<Heap>(first_ - block.first, 0);
    if (skipped >= std::ssize(block.values)) return {};
    return [this, values = std::vector(block.values.begin() + skipped, block.values.end())] { writer_.write(values); };
  }

 private:
  ValueWriter& writer_;
  Heap first_;
};

// Computes until the range ends or a period gives the rest.
void write_computed(const Game& game, Range heaps, const Settings& settings, ValueWriter& writer) {
  Sequence sequence(game, settings);
  WriterSink sink(writer, heaps.first);
  sequence.add_sink(sink);
  PeriodSearch search(game);
  Progress progress(game.name(), heaps.end);
  progress.update(0);
  const bool shares_screen = isatty(STDOUT_FILENO) != 0;
  advance_and_search(sequence, &search, heaps.end, [&] {
    if (shares_screen && sequence.size() > heaps.first) {
      progress.clear();
    } else {
      progress.update(sequence.size());
    }
    sequence.flush();
  });
  if (const auto& proof = search.proof()) {
    PeriodicSource periodic(sequence, proof->period, proof->preperiod);
    writer.write_rest(periodic);
  }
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

class ValuesCommand : public Command {
 public:
  Help help() const override {
    return {"values", "Print a game's values, and store nothing",
            "  grundy values grundy --to 20\n"
            "  grundy values 0.6 --to 10000 --format bfile > officers.txt\n"
            "  grundy values kayles --from 1e18 --to 1e18+11      by the period, once it is proved\n"
            "If runs/GAME holds a proved period, and --to is past that run's last heap, the values are read from it."};
  }

  void declare(Arguments& arguments) override {
    arguments.required("GAME", "", game_, "A code such as 0.77, or a name such as grundy");
    arguments.required("--to", "N", to_, "The last heap, such as 1000 or 2^20");
    arguments.optional("--from", "A", from_, "The first heap (default: 0)");
    arguments.optional("--format", "F", format_, "list (the default), bfile, csv, json, u32 or npy");
    arguments.optional("--threads", "T", threads_, "Default: the CPUs that this process may use");
  }

  ExitCode run() override {
    const Game game = Game::parse(game_);
    const Bounds bounds(from_, to_);
    const Range heaps{bounds.from.value_or(0), bounds.to.value_or(0) + 1};
    const ValueFormat format = parse_value_format(format_.value_or("list"));
    refuse_binary_on_terminal(format);
    Settings settings;
    settings.threads = thread_count(threads_);
    settings.memory_bytes = default_memory_cap({team_size(settings)});
    StageProgress stages;
    if (isatty(STDOUT_FILENO) == 0) stages.watch(settings);

    write_standard_output([&](const ByteSink& out) {
      ValueWriter writer(format, game, heaps, out);
      if (const auto solved = solved_run(game, heaps, settings)) {
        writer.write_rest(*solved);
      } else {
        write_computed(game, heaps, settings, writer);
      }
      writer.finish();
    });
    return kDone;
  }

 private:
  std::string game_, to_;
  std::optional<std::string> from_, format_, threads_;
};

}  // namespace

std::unique_ptr<Command> make_values_command() { return std::make_unique<ValuesCommand>(); }

}  // namespace grundy
