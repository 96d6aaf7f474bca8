#include "kernels/runs/export/data_set.h"

#include <algorithm>

#include "kernels/rules/rules.h"
#include "kernels/runs/store/certificate_file.h"

namespace grundy {

std::uint64_t write_data_set(RunReader& run, DataSet& set, const Path& folder) {
  SummedFolder out(folder, run.settings());
  const auto add_table = [&](Table table, Heap last_heap, const ExportFormat& format) {
    const std::string name = name_of(table).append(format.extension);
    const auto write = [&](const Path& path) { write_table_file(run, table, {0, last_heap + 1}, format, path); };
    set.files.push_back({name, table, last_heap, out.add(name, write)});
  };

  const ExportFormat csv = choose_format(Table::kRecords, "csv", {});
  const Heap last = std::max(run.last_heap(), set.last_value);
  const auto end_of_list = [&](std::uint64_t length) { return length <= kLongestList ? last : set.last_value; };
  add_table(Table::kValues, set.last_value, set.format);
  add_table(Table::kRecords, last, csv);
  add_table(Table::kHistogram, last, csv);
  add_table(Table::kZeros, end_of_list(run.statistics().values.front().total()), csv);
  if (const auto rare = run.statistics().rare(run.game())) add_table(Table::kRare, end_of_list(rare->count), csv);
  const auto add_text = [&](const char* name, const std::string& text) {
    set.files.push_back({name, {}, 0, out.add_text(name, text)});
  };
  if (const auto& proof = run.summary().period) add_text(kCertificateFile, certificate_json(run.game(), *proof));
  if (const auto& proof = run.summary().arithmetic) add_text(kArithmeticFile, certificate_json(run.game(), *proof));
  if (const std::string& name = run.game().name(); brief_name(name) != name) {
    add_text(kSetFile, name.substr(name.find(':') + 1) + '\n');
  }
  out.add_text(kPackageFile, data_package(run.summary(), set));
  out.add_text("README.md", data_readme(run.summary(), set));
  return out.finish();
}

}  // namespace grundy
