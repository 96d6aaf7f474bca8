#include <unistd.h>

#include "driver/commands/command.h"
#include "driver/commands/flags.h"
#include "driver/terminal/progress.h"
#include "driver/terminal/signals.h"
#include "driver/terminal/standard_streams.h"
#include "kernels/runs/export/tables.h"

namespace grundy {
namespace {

// A run's own files are never what the user meant to replace.
void refuse_file_of_run(const Path& file) {
  std::error_code missing;
  const Path target = std::filesystem::canonical(file, missing);
  if (missing || (target.extension() != ".h5" && target.filename() != "certificate.json")) return;
  if (is_run_folder(target.parent_path())) {
    throw InputError(shown(file) + " exists and lies in a run's folder; choose another name, or remove it first");
  }
}

class ExportCommand : public Command {
 public:
  Help help() const override {
    return {"export", "Write a run's values, or a table of them, in a format that other programs read",
            "  grundy export runs/grundy values --to 20000 -o b002188.txt\n"
            "  grundy export runs/grundy values --from 2^26 --to 2^26+1e6 -o values.npy\n"
            "  grundy export runs/grundy records --format json"};
  }

  void declare(Arguments& arguments) override {
    arguments.required("DIR", "", folder_, "The run's folder");
    arguments.required("TABLE", "", table_, "values, records, zeros, rare or histogram");
    arguments.optional("--from", "A", from_, "The first heap (default: 0)");
    arguments.optional("--to", "N", to_, "The last heap (default: the run's last; any heap if a period is proved)");
    arguments.optional("--format", "F", format_, "csv, json or bfile; for values also list, u32, npy or h5");
    arguments.optional("-o,--output", "FILE", file_, "Write to this file, in the format of its extension");
    arguments.optional("--threads", "T", threads_, "Threads for recomputing values that are not stored");
  }

  ExitCode run() override {
    const Table table = parse_table(table_);
    const Bounds bounds(from_, to_);
    std::optional<Path> file;
    if (file_ && *file_ != "-" && *file_ != "/dev/stdout") file = *file_;
    const ExportFormat format = choose_format(table, format_, file);

    Settings settings;
    settings.threads = thread_count(threads_);
    settings.interrupted = stop_requested;
    StageProgress stages;
    if (file || isatty(STDOUT_FILENO) == 0) stages.watch(settings);
    RunReader reader(folder_, settings);
    const Range heaps{bounds.from.value_or(0), bounds.to.value_or(reader.last_heap()) + 1};
    reader.require(heaps.first);
    if (heaps.size() <= 0) {
      throw InputError("--from is past heap " + with_commas(reader.last_heap()) +
                       ", where the run ends; add --to, and the period gives the values");
    }

    if (file) {
      refuse_file_of_run(*file);
      catch_stop_signals();
      try {
        write_table_file(reader, table, heaps, format, *file);
      } catch (const Interrupted&) {
        throw Error("stopped by a signal; " + shown(*file) + " was not written");
      }
    } else if (format.stream) {
      refuse_binary_on_terminal(*format.stream);
      write_standard_output([&](const ByteSink& out) { write_table(reader, table, heaps, *format.stream, out); });
    } else {
      throw InputError("HDF5 cannot be streamed; name a file with -o");
    }
    return kDone;
  }

 private:
  std::string folder_;
  std::string table_;
  std::optional<std::string> from_, to_, format_, file_, threads_;
};

}  // namespace

std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace grundy
