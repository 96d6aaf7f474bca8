// Values in rows and cells.
#include <algorithm>
#include <cctype>
#include <deque>
#include <span>

#include <fmt/format.h>

#include "grundy/errors.h"
#include "kernels/runs/text/listing.h"
#include "kernels/runs/text/table_reader.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

constexpr std::size_t kRowsThatShowTheShape = 8;
constexpr std::size_t kTitlesKept = 4;
constexpr const char* kAskForHeader = "; add a header line that names the columns heap and value";

using Words = std::initializer_list<std::string_view>;

// The first list of each is tried against the whole name, the second against any part of it.
const Words kHeapNames = {"heap", "n", "heapsize", "size", "index", "pile", "position", "i", "k", "x"};
const Words kHeapParts = {"heap", "pile", "size"};
const Words kValueNames = {"value", "g", "gn", "an", "sg", "sgn", "gi", "gx", "grundy", "nimber", "mex", "values"};
const Words kValueParts = {"value", "grundy", "nimber"};

bool is_numeric(std::string_view cell) { return WholeNumberReader::looks_numeric(cell); }

std::string_view without_colon(std::string_view cell) { return cell.substr(0, cell.size() - cell.ends_with(':')); }

std::size_t first_filled(const Row& row) {
  return std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin();
}

std::string letters_of(std::string_view cell) {
  std::string letters;
  for (const unsigned char letter : cell) {
    if (std::isalnum(letter) != 0) letters += static_cast<char>(std::tolower(letter));
  }
  return letters;
}

// The columns with the best of the names, or else with any of the parts.
std::vector<std::size_t> columns_named(const Row& header, Words names, Words parts) {
  std::vector<std::size_t> columns;
  const auto collect = [&](auto matches) {
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
      if (matches(letters_of(header.cells[column]))) columns.push_back(column);
    }
  };
  for (const std::string_view name : names) {
    collect([&](const std::string& letters) { return letters == name; });
    if (!columns.empty()) return columns;
  }
  collect([&](const std::string& letters) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return letters.find(part) != std::string::npos; });
  });
  return columns;
}

// If the row opens a list, as in `G = [0, 0, 1`, drops all up to the bracket.
bool strip_opening(Row& row) {
  std::string_view label;
  for (auto cell = row.cells.begin(); cell != row.cells.end(); label = *cell++) {
    const std::size_t bracket = cell->find_last_of("[{(");
    if (bracket == std::string::npos) continue;
    if (bracket > 0) label = std::string_view(*cell).substr(0, cell->find_last_not_of(' ', bracket - 1) + 1);
    if (!label.empty() && label.find_last_of("=:(") != label.size() - 1) continue;
    const std::string rest = cell->substr(std::min(cell->find_first_not_of(' ', bracket + 1), cell->size()));
    if (!rest.empty() && !is_numeric(rest.substr(0, rest.find_first_of("]})")))) continue;
    *cell = rest;
    row.cells.erase(row.cells.begin(), cell);
    return true;
  }
  return false;
}

class TableListing {
 public:
  TableListing(Listing& listing, TableReader& table);

  void read() { value_column_ ? read_table(*value_column_) : read_list(); }

 private:
  bool find_first_row();
  bool is_title(const Row& row) const;
  bool use_header(const Row& header, const Row& first);
  void refuse_damaged_start() const;
  void use_shape();
  bool next_row(Row& row);
  void read_list();
  void read_table(std::size_t value_column);

  [[noreturn]] void fail(const Row& row, const std::string& problem) const {
    listing_.line = row.line;
    listing_.fail(problem);
  }

  Listing& listing_;
  TableReader& table_;
  std::vector<Row> titles_;  // the last few rows above the values
  std::deque<Row> read_ahead_;
  std::optional<std::size_t> heap_column_;
  std::optional<std::size_t> value_column_;  // none in a plain list, whose every cell is a value
  std::size_t width_ = 0;                    // no number may stand further right
  bool bracketed_ = false;
};

TableListing::TableListing(Listing& listing, TableReader& table) : listing_(listing), table_(table) {
  if (!find_first_row())
    throw InputError(listing.input.name() + " has no values; expected a b-file, a CSV table or a list");
  for (Row row; read_ahead_.size() < kRowsThatShowTheShape && table_.next(row);) read_ahead_.push_back(row);
  const Row& first = read_ahead_.front();
  if (first.separator == ';') {
    listing.heaps.doubt_commas();
    listing.values.doubt_commas();
  }
  if (bracketed_) return;
  const auto names_columns = [&](const Row& title) { return use_header(title, first); };
  if (std::any_of(titles_.rbegin(), titles_.rend(), names_columns)) return;
  refuse_damaged_start();
  use_shape();
}

bool TableListing::find_first_row() {
  for (Row row; table_.next(row);) {
    bracketed_ = strip_opening(row);
    if (bracketed_ || !is_title(row)) {
      read_ahead_.push_back(row);
      return true;
    }
    const auto last_three = row.cells.end() - std::min<std::ptrdiff_t>(3, std::ssize(row.cells));
    if (row.cells.size() > 3 && std::all_of(last_three, row.cells.end(), is_numeric)) {
      fail(row, "text and values share the line; remove the text, or start a comment with #");
    }
    if (titles_.size() == kTitlesKept) titles_.erase(titles_.begin());
    titles_.push_back(row);
  }
  return false;
}

bool TableListing::is_title(const Row& row) const {
  // Under a header, the values may follow a column of text.
  for (const Row& title : titles_) {
    if ((title.separator == ' ' || row.separator == ' ') && row.cells.size() != title.cells.size()) continue;
    for (const std::size_t column : columns_named(title, kValueNames, kValueParts)) {
      if (column > 0 && column < row.cells.size() && is_numeric(row.cells[column])) return false;
    }
  }
  const std::string_view cell = without_colon(row.cells[std::min(first_filled(row), row.cells.size() - 1)]);
  if (cell.starts_with('#')) return false;  // a spreadsheet's error

  // A title may start with the game's code, or a date.
  const bool is_code = cell.find('.') == 1 && cell.find_first_not_of('0', 2) != std::string_view::npos &&
                       cell.find_first_of("eE") == std::string_view::npos;
  return !is_numeric(cell) || is_code || std::ranges::count(cell, '-') == 2;
}

bool TableListing::use_header(const Row& header, const Row& first) {
  // Where blanks separate, a name may be two cells.
  const std::size_t width = header.cells.size();
  const bool blanks = header.separator == ' ' || first.separator == ' ';
  if (blanks ? first.cells.size() != width : first.cells.size() > width) return false;

  std::vector<std::size_t> heaps = columns_named(header, kHeapNames, kHeapParts);
  std::vector<std::size_t> values = columns_named(header, kValueNames, kValueParts);
  if (values.size() == 1) std::erase(heaps, values.front());  // "value of the heap"
  if (heaps.size() > 1 || values.size() > 1) {
    fail(header, std::string("several columns could hold the ") + (heaps.size() > 1 ? "heaps" : "values") +
                     "; name just one column heap and one value");
  }

  // Of two columns, one name tells both. But a column with no name is a row number, which need not be the heap.
  const std::size_t left = first_filled(header);
  if (width == left + 2 && heaps.empty() && !values.empty() && values.front() == left + 1) heaps = {left};
  if (width == left + 2 && values.empty() && !heaps.empty()) values = {heaps.front() == left ? left + 1 : left};
  if (width == 2 && left == 1 && values.empty()) {
    heaps.clear();
    values = {1};
  }
  if (values.empty() && width == 1 && letters_of(header.cells.front()) == "heap") {
    fail(header, "the file has heaps but no values");
  }
  if (values.empty() || width == 1) return false;

  if (!heaps.empty()) heap_column_ = heaps.front();
  value_column_ = values.front();
  width_ = width;
  return true;
}

// Without a header, a first row that has gone wrong would pass for a title, or give the file another shape.
void TableListing::refuse_damaged_start() const {
  const Row& first = read_ahead_.front();
  const auto filled = [](const Row& row) { return row.cells.size() - first_filled(row); };
  if (!titles_.empty() && filled(first) == 2 && titles_.back().cells.size() == first.cells.size() &&
      WholeNumberReader().read(titles_.back().cells.back()).problem == nullptr) {
    fail(titles_.back(), "this is neither a header nor a heap and its value; mend it, or start it with #");
  }
  if (filled(first) == 1 && read_ahead_.size() > 1 && filled(read_ahead_[1]) > 1) {
    fail(first, "one number stands above longer rows; complete the row, or start it with #");
  }
}

void TableListing::use_shape() {
  const Row& first = read_ahead_.front();
  const std::size_t left = first_filled(first);
  const auto numbers = static_cast<std::size_t>(
      std::find_if_not(first.cells.begin() + left + 1, first.cells.end(), is_numeric) - first.cells.begin() - left);
  const bool one_line = read_ahead_.size() == 1 || read_ahead_[1].continued;
  if (first.cells.size() == left + 1 || (one_line && (numbers > 2 || (first.separator == ',' && titles_.empty())))) {
    return;
  }

  std::vector<std::uint64_t> starts;
  WholeNumberReader reader;
  for (const Row& row : read_ahead_) {
    const auto start = reader.read(left < row.cells.size() ? without_colon(row.cells[left]) : "");
    if (start.problem == nullptr) starts.push_back(start.number);
  }
  if (numbers > 2) {
    // A list that wraps, unless the first column counts the rows or the values.
    for (const std::uint64_t step : {std::size_t{1}, numbers - 1}) {
      const auto breaks = [&](std::uint64_t before, std::uint64_t after) { return after != before + step; };
      if (starts.size() > 3 && std::ranges::adjacent_find(starts, breaks) == starts.end()) {
        fail(first, fmt::format("there are {} columns of numbers{}", numbers, kAskForHeader));
      }
    }
    return;
  }
  std::ranges::sort(starts);
  const auto distinct = static_cast<std::size_t>(std::unique(starts.begin(), starts.end()) - starts.begin());
  if (distinct + 1 < starts.size()) fail(first, std::string("the first column repeats itself") + kAskForHeader);
  heap_column_ = left;
  value_column_ = left + 1;
  width_ = left + 2;
}

bool TableListing::next_row(Row& row) {
  // Files that were joined repeat their header.
  const auto is_repeat = [&](const Row& title) { return title.cells == row.cells; };
  do {
    if (!read_ahead_.empty()) {
      row = std::move(read_ahead_.front());
      read_ahead_.pop_front();
    } else if (!table_.next(row)) {
      return false;
    }
  } while (std::ranges::any_of(titles_, is_repeat));
  listing_.line = row.line;
  return true;
}

void TableListing::read_list() {
  bool closed = false;
  for (Row row; next_row(row);) {
    for (const std::string_view whole : std::span(row.cells).subspan(row.continued ? 0 : first_filled(row))) {
      std::string_view cell = whole.substr(0, whole.find_last_not_of(bracketed_ ? "]}); " : ";") + 1);
      if (cell == "..." || cell == "\u2026") cell = "";
      if (closed && !cell.empty()) fail(row, quoted(whole) + " follows the end of the list");
      closed = closed || cell.size() < whole.size();
      if (!cell.empty() || !closed) listing_.add_value(cell);
    }
  }
  if (bracketed_ && !closed) throw InputError(listing_.input.name() + " is cut short: its bracket is never closed");
}

void TableListing::read_table(std::size_t value_column) {
  for (Row row; next_row(row);) {
    const std::vector<std::string>& cells = row.cells;
    if (cells.size() > width_ && std::any_of(cells.begin() + width_, cells.end(), is_numeric)) {
      fail(row, fmt::format("there are {} cells, but the rows above have {}", cells.size(), width_));
    }
    const auto cell = [&](std::size_t column) { return column < cells.size() ? cells[column] : std::string_view(); };
    if (heap_column_) listing_.add_heap(without_colon(cell(*heap_column_)));
    listing_.add_value(cell(value_column));
  }
}

}  // namespace

void read_listing(Listing& listing) {
  TableReader table(listing.input, TableOf::kNumbers);
  listing.line = table.skip_to_content();
  const std::string_view text = listing.input.ahead();
  const std::size_t next = text.find_first_not_of(" \t\r\n", 1);
  const bool is_object = text.starts_with('{') && next != std::string_view::npos && text[next] == '"';
  // Below a comment, an object with no "values" is read as any other text with a list in brackets.
  if (is_object && (listing.line == 1 || text.find("\"values\"") != std::string_view::npos))
    return read_json_listing(listing);
  TableListing(listing, table).read();
}

}  // namespace grundy
