#include "workflow/publish/table_formats.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>
#include <boost/algorithm/string.hpp>

#include "kernels/rules/rules.h"
#include "kernels/support/messages.h"
#include "workflow/store/json_fields.h"
#include "workflow/text/csv.h"

namespace grundy {
namespace {

constexpr std::array<std::string_view, 4> kTableFormatNames{"markdown", "latex", "csv", "json"};
constexpr std::array<std::string_view, 4> kTableExtensions{".md", ".tex", ".csv", ".json"};
constexpr std::ptrdiff_t kColumnsOnRequest = 4;  // the last of `paper_cells`
constexpr std::size_t kRowsOnAPage = 30;         // of LaTeX; a table with more may break across pages

// For programs: every figure is that of the heaps up to last_heap.
Json paper_cells(const PaperRow& row) {
  const Figures figures = row.figures.value_or(Figures{});
  const RareHeaps rare = figures.rare.value_or(RareHeaps{});
  const Proof proof = figures.proof.value_or(Proof{});
  const ApparentPeriod apparent = figures.apparent.value_or(ApparentPeriod{});
  const auto if_ = [](bool known, const Json& cell) { return known ? cell : Json(); };
  const bool ran = row.figures.has_value();
  Json cells{{"game", row.game},
             {"last_heap", if_(ran, figures.last_heap)},
             {"mask", if_(figures.rare.has_value(), rare.mask.bits)},
             {"rare_count", if_(figures.rare.has_value(), rare.count)},
             {"last_rare", if_(rare.last >= 0, rare.last)},
             {"max_value", if_(ran, figures.max_value)},
             {"max_heap", if_(ran, figures.max_heap)},
             {"lost_count", if_(ran, figures.lost_count)},
             {"period", if_(proof.period > 0, proof.period)},
             {"saltus", if_(proof.saltus > 0, proof.saltus)},
             {"preperiod", if_(proof.period > 0, proof.preperiod)},
             {"exceptions", or_null(row.exceptions)},
             {"verified", if_(!row.verified.empty(), row.verified)},
             {"verified_to", or_null(row.verified_to)}};
  cells.update(recent_json(figures.proof ? std::nullopt : figures.recent));
  cells.update({{"agrees_with", if_(!row.agrees_with.empty(), row.agrees_with)},
                {"phase", or_null(rare.mask.phase)},
                {"signature", if_(ran, signature_text(figures.signature))},
                {"apparent_period", if_(figures.apparent.has_value(), apparent.period)},
                {"apparent_saltus", if_(figures.apparent.has_value(), apparent.saltus)}});
  return cells;
}

std::vector<std::string> all_columns() {
  std::vector<std::string> names;
  const Json cells = paper_cells({});
  for (const auto& cell : cells.items()) names.push_back(cell.key());
  return names;
}

bool is_for_people(TableFormat format) { return format == TableFormat::kMarkdown || format == TableFormat::kLatex; }

bool is_infinite(const PaperRow& row, const std::string& column) {
  return ((column == "rare_count" || column == "last_rare") && row.rare_heaps_recur) ||
         (column == "lost_count" && row.zeros_recur);
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<>&|!$~").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

// After the end of a row, LaTeX would take a bracket or a star for an argument.
std::string latex_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("&%$#_{}").find(letter) != std::string_view::npos) {
      escaped += {'\\', letter};
    } else if (std::string_view("\\^~<>|").find(letter) != std::string_view::npos) {
      escaped += fmt::format("\\texttt{{\\char{}}}", static_cast<int>(letter));
    } else {
      escaped += letter == '[' || letter == '*' ? fmt::format("{{{}}}", letter) : std::string(1, letter);
    }
  }
  return escaped;
}

// For people: what the period repeats for ever is infinite, however few heaps were computed.
std::string readable_cell(const PaperRow& row, const std::string& column, const Json& cell, TableFormat format) {
  const bool latex = format == TableFormat::kLatex;
  if (is_infinite(row, column)) return column == "last_rare" ? "" : latex ? "$\\infty$" : "\u221E";
  if (column == "mask" && row.figures && row.figures->rare) return mask_text(row.figures->rare->mask);
  if (column == "saltus" && row.figures && row.figures->apparent && row.figures->apparent->saltus > 0) {
    const ApparentPeriod& apparent = *row.figures->apparent;
    return fmt::format("apparent: {} every {}", with_commas(apparent.saltus), with_commas(apparent.period));
  }
  if (cell.is_string()) return (latex ? latex_text : markdown_text)(brief_name(cell.get<std::string>()));
  if (cell.is_number_float()) return fmt::format("{:.4f}", cell.get<double>());
  return cell.is_null() ? "" : with_commas(cell.get<std::int64_t>());
}

std::string table_line(const std::vector<std::string>& cells, TableFormat format) {
  if (format == TableFormat::kCsv) return fmt::format("{}\n", fmt::join(cells, ","));
  if (format == TableFormat::kLatex) return fmt::format("{} \\\\\n", fmt::join(cells, " & "));
  return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

std::string table_head(const std::vector<std::string>& columns, TableFormat format, bool breaks) {
  if (format == TableFormat::kCsv) return table_line(columns, format);
  std::vector<std::string> names;
  std::string sides;
  for (const std::string& column : columns) {
    std::ranges::replace(names.emplace_back(column), '_', ' ');
    const bool text = column == "game" || column == "verified" || column == "signature" || column == "agrees_with";
    sides += format == TableFormat::kLatex ? (text ? "l" : "r") : (text ? "---|" : "--:|");
  }
  if (format == TableFormat::kMarkdown) return fmt::format("{}|{}\n", table_line(names, format), sides);
  const std::string head = fmt::format("{{{}}}\n\\hline\n{}\\hline\n", sides, table_line(names, format));
  return breaks ? "% This needs \\usepackage{longtable}.\n\\begin{longtable}" + head + "\\endhead\n"
                : "\\begin{tabular}" + head;
}

struct ShownRow {
  const PaperRow* row;
  Json cells;
};

void sort_rows(std::vector<ShownRow>& rows, const std::string& column, TableFormat format) {
  const auto key = [&](const ShownRow& shown_row) {
    const Json& cell = shown_row.cells[column];
    const bool infinite = is_for_people(format) && is_infinite(*shown_row.row, column);
    return std::tuple(cell.is_null(), infinite, cell.is_number_float() ? Json(-cell.get<double>()) : cell);
  };
  std::ranges::stable_sort(rows, [&](const ShownRow& one, const ShownRow& other) { return key(one) < key(other); });
}

std::vector<std::string> usual_columns(const std::vector<ShownRow>& rows, TableFormat format) {
  std::vector<std::string> columns = all_columns();
  columns.resize(columns.size() - kColumnsOnRequest);
  if (!is_for_people(format)) return columns;
  std::erase_if(columns, [&](const std::string& column) {
    return column != "game" && std::ranges::all_of(rows, [&](const ShownRow& each) {
             return readable_cell(*each.row, column, each.cells[column], format).empty();
           });
  });
  return columns;
}

}  // namespace

TableFormat choose_table_format(const std::optional<std::string>& name, const std::optional<Path>& file) {
  const bool by_extension = file && !name;
  const auto& known = by_extension ? kTableExtensions : kTableFormatNames;
  const std::string given = lower_case(by_extension ? file->extension().string() : name.value_or("markdown"));
  const auto* found = std::ranges::find(known, given);
  if (found != known.end()) return static_cast<TableFormat>(found - known.begin());
  throw InputError(
      (by_extension ? "the extension of " + shown(*file) + " names no format; add " + setting_text("format") + " with "
                    : setting_text("format") + ' ' + quoted(given) + ": choose ") +
      "markdown, latex, csv or json");
}

std::string choose_column(const std::string& name) {
  const std::vector<std::string> known = all_columns();
  std::string column = lower_case(boost::trim_copy(name));
  if (std::ranges::count(known, column) > 0) return column;
  throw InputError(fmt::format("there is no column {}; choose among {}", quoted(column), fmt::join(known, ", ")));
}

std::vector<std::string> choose_columns(const std::string& names) {
  std::vector<std::string> columns;
  boost::split(columns, names, boost::is_any_of(","));
  std::ranges::transform(columns, columns.begin(), choose_column);
  return columns;
}

std::string table_text(const std::vector<PaperRow>& rows, const TableLayout& layout) {
  const TableFormat format = layout.format;
  std::vector<ShownRow> shown_rows;
  shown_rows.reserve(rows.size());
  for (const PaperRow& row : rows) shown_rows.push_back({&row, paper_cells(row)});
  if (layout.sort) sort_rows(shown_rows, *layout.sort, format);
  const std::vector<std::string> columns = layout.columns.empty() ? usual_columns(shown_rows, format) : layout.columns;

  if (format == TableFormat::kJson) {
    Json objects = Json::array();
    for (const auto& [row, cells] : shown_rows) {
      Json& object = objects.emplace_back();
      for (const std::string& column : columns) object[column] = cells[column];
    }
    return objects.dump() + '\n';
  }
  const bool breaks = rows.size() > kRowsOnAPage;
  std::string text = table_head(columns, format, breaks);
  for (const auto& [row, cells] : shown_rows) {
    std::vector<std::string> line;
    line.reserve(columns.size());
    for (const std::string& column : columns) {
      line.push_back(format == TableFormat::kCsv ? csv_cell(cells[column])
                                                 : readable_cell(*row, column, cells[column], format));
    }
    text += table_line(line, format);
  }
  if (format == TableFormat::kLatex) text += fmt::format("\\hline\n\\end{{{}}}\n", breaks ? "longtable" : "tabular");
  return text;
}

}  // namespace grundy
