#include "kernels/runs/text/listing.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <limits>

#include "grundy/errors.h"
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

bool starts_json_object(std::string_view text) {
  const std::size_t next = text.find_first_not_of(" \t\r\n", 1);
  return text.starts_with('{') && next != std::string_view::npos && text[next] == '"';
}

// What follows the field's name, if the cell starts with it. The reader unquotes a name only at the start of a cell.
std::optional<std::string_view> json_field(std::string_view cell, const std::string& name) {
  for (const std::string& start : {name + ':', "{\"" + name + "\":"}) {
    if (cell.starts_with(start)) return cell.substr(std::min(cell.find_first_not_of(' ', start.size()), cell.size()));
  }
  return std::nullopt;
}

}  // namespace

Listing::Listing(const std::filesystem::path& path) : table_(path, TableOf::kNumbers) {
  if (!find_first_row()) throw InputError(name() + " has no values; expected a b-file, a CSV table or a list");
  for (Row row; read_ahead_.size() < kRowsThatShowTheShape && table_.next(row);) read_ahead_.push_back(row);
  const Row& first = read_ahead_.front();
  if (first.separator == ';') {
    heaps_.doubt_commas();
    values_.doubt_commas();
  }
  if (bracketed_) return;
  const auto names_columns = [&](const Row& title) { return use_header(title, first); };
  if (std::any_of(titles_.rbegin(), titles_.rend(), names_columns)) return;
  refuse_damaged_start();
  use_shape();
}

bool Listing::find_first_row() {
  in_json_object_ = starts_json_object(table_.ahead());
  for (Row row; table_.next(row);) {
    if (in_json_object_) skip_to_json_values(row);
    if (row.cells.empty()) continue;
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

void Listing::skip_to_json_values(Row& row) {
  auto cell = row.cells.begin();
  for (; cell != row.cells.end() && !json_field(*cell, "values"); ++cell) {
    if (const auto first = json_field(*cell, "first_heap")) {
      row_.line = row.line;
      next_heap_ = heap_in(*first);
      states_first_heap_ = true;
    }
  }
  row.cells.erase(row.cells.begin(), cell);
}

bool Listing::is_title(const Row& row) const {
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

bool Listing::use_header(const Row& header, const Row& first) {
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
void Listing::refuse_damaged_start() const {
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

void Listing::use_shape() {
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
        fail(first, "there are " + std::to_string(numbers) + " columns of numbers" + kAskForHeader);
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

bool Listing::next(ListedValue& listed) { return value_column_ ? next_in_table(listed) : next_in_list(listed); }

bool Listing::next_row() {
  // Files that were joined repeat their header.
  const auto is_repeat = [&](const Row& title) { return title.cells == row_.cells; };
  do {
    if (!read_ahead_.empty()) {
      row_ = std::move(read_ahead_.front());
      read_ahead_.pop_front();
    } else if (!table_.next(row_)) {
      row_.cells.clear();
      return false;
    }
  } while (std::ranges::any_of(titles_, is_repeat));
  return true;
}

bool Listing::next_in_list(ListedValue& listed) {
  while (!(list_closed_ && in_json_object_)) {
    while (next_cell_ >= row_.cells.size()) {
      if (!next_row()) {
        if (bracketed_ && !list_closed_) throw InputError(name() + " is cut short: its bracket is never closed");
        return false;
      }
      next_cell_ = row_.continued ? 0 : first_filled(row_);
    }
    const std::string_view whole = row_.cells[next_cell_++];
    std::string_view cell = whole.substr(0, whole.find_last_not_of(bracketed_ ? "]}); " : ";") + 1);
    if (cell == "..." || cell == "\xE2\x80\xA6") cell = "";
    if (list_closed_ && !cell.empty()) fail(row_, quoted(whole) + " follows the end of the list");
    list_closed_ = list_closed_ || cell.size() < whole.size();
    if (cell.empty() && list_closed_) continue;
    listed = {next_heap_++, value_in(cell), row_.line};
    return true;
  }
  return false;
}

bool Listing::next_in_table(ListedValue& listed) {
  if (!next_row()) return false;
  const std::vector<std::string>& cells = row_.cells;
  if (cells.size() > width_ && std::any_of(cells.begin() + width_, cells.end(), is_numeric)) {
    fail(row_,
         "there are " + std::to_string(cells.size()) + " cells, but the rows above have " + std::to_string(width_));
  }
  const auto cell = [&](std::size_t column) { return column < cells.size() ? cells[column] : std::string_view(); };
  listed.heap = heap_column_ ? heap_in(without_colon(cell(*heap_column_))) : next_heap_;
  listed.value = value_in(cell(value_column_.value_or(0)));
  listed.line = row_.line;
  next_heap_ = listed.heap + 1;
  return true;
}

Heap Listing::heap_in(std::string_view cell) {
  if (cell.empty()) fail(row_, "the heap is missing");
  const auto [number, problem] = heaps_.read(cell, next_heap_);
  if (problem != nullptr) fail(row_, "the heap " + quoted(cell) + ' ' + problem);
  if (number > kMaxHeap) fail(row_, "the heap " + quoted(cell) + " is past the limit of 2^62");
  return static_cast<Heap>(number);
}

Value Listing::value_in(std::string_view cell) {
  if (cell.empty()) fail(row_, "a value is missing");
  const auto [number, problem] = values_.read(cell);
  if (problem != nullptr) fail(row_, "the value " + quoted(cell) + ' ' + problem);
  if (number > std::numeric_limits<Value>::max())
    fail(row_, "the value " + quoted(cell) + " is past the limit of 2^32-1");
  return static_cast<Value>(number);
}

void Listing::fail(const Row& row, const std::string& problem) const {
  throw InputError(table_.where(row.line) + ": " + problem);
}

}  // namespace grundy
