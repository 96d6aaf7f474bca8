// Writes a run's values, or a table of them.
#pragma once

#include "kernels/runs/export/formats.h"
#include "kernels/runs/store/run_reader.h"

namespace grundy {

// Writes nothing if it throws InputError: for a range past what is proved, or the rare heaps of a game that has none.
void write_table(RunReader& run, Table table, Range heaps, ValueFormat format, const ByteSink& out);

// The same, to a file that appears whole or not at all.
void write_table_file(RunReader& run, Table table, Range heaps, const ExportFormat& format, const Path& file);

}  // namespace grundy
