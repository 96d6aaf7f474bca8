// The rows of a paper's table as text.
#pragma once

#include "workflow/publish/paper_table.h"

namespace grundy {

enum class TableFormat { kMarkdown, kLatex, kCsv, kJson };

// From the format's name if it is given, else from the file's extension, else Markdown. Throws InputError.
TableFormat choose_table_format(const std::optional<std::string>& name, const std::optional<Path>& file);

struct TableLayout {
  TableFormat format = TableFormat::kMarkdown;
  std::vector<std::string> columns;  // if none, the usual ones; for people, less those that are empty in every row
  std::optional<std::string> sort;   // a column, which need not be shown
};

// A column's name as the table spells it, and several from names between commas. They throw InputError.
std::string choose_column(const std::string& name);
std::vector<std::string> choose_columns(const std::string& names);

// Sorting puts the smallest first, but the highest agreement; empty cells go last, and equal ones keep their order.
std::string table_text(const std::vector<PaperRow>& rows, const TableLayout& layout);

}  // namespace grundy
