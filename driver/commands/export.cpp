#include <unistd.h>

#include "driver/commands/command.h"
#include "driver/terminal/progress.h"
#include "driver/terminal/signals.h"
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

ExitCode export_command(const Given& given) {
  const Table table = parse_table(given["TABLE"]);
  const Bounds bounds = given.bounds();
  std::optional<Path> file;
  if (const auto name = given.text("--output"); name && *name != "-" && *name != "/dev/stdout") file = *name;
  const ExportFormat format = choose_format(table, given.text("--format"), file);

  Settings settings = given.settings();
  settings.interrupted = stop_requested;
  StageProgress stages;
  if (file || isatty(STDOUT_FILENO) == 0) stages.watch(settings);
  RunReader reader(given["DIR"], settings);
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

}  // namespace

const Command kExportCommand{
    "export",
    "Write a run's values, or a table of them, in a format that other programs read",
    "  grundy export runs/grundy values --to 20000 -o b002188.txt\n"
    "  grundy export runs/grundy values --from 2^26 --to 2^26+1e6 -o values.npy\n"
    "  grundy export runs/grundy records --format json",
    {{Flag::kRequired, "DIR", "", "The run's folder"},
     {Flag::kRequired, "TABLE", "", "values, records, zeros, rare or histogram"},
     {Flag::kOptional, "--from", "A", "The first heap (default: 0)"},
     {Flag::kOptional, "--to", "N", "The last heap (default: the run's last; any heap if a period is proved)"},
     {Flag::kOptional, "--format", "F", "csv, json or bfile; for values also list, u32, npy or h5"},
     {Flag::kOptional, "-o,--output", "FILE", "Write to this file, in the format of its extension"},
     {Flag::kOptional, "--threads", "T", "Threads for recomputing values that are not stored"}},
    export_command,
};

}  // namespace grundy
