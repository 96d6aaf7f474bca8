// Numbers in rows and cells.
#include <algorithm>
#include <deque>
#include <span>

#include <fmt/format.h>

#include "grundy/errors.h"
#include "kernels/runs/text/column_names.h"
#include "kernels/runs/text/layouts.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

constexpr std::size_t kRowsThatShowTheShape = 8;
constexpr std::size_t kTitlesKept = 4;

bool is_numeric(std::string_view cell) { return WholeNumberReader::looks_numeric(cell); }

bool is_whole(std::string_view cell) { return WholeNumberReader().read(cell).problem == nullptr; }

std::string_view without_colon(std::string_view cell) { return cell.substr(0, cell.size() - cell.ends_with(':')); }

std::size_t first_filled(const Row& row) {
  return std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin();
}

// A first cell such as "4+" or "4:" states the key of the row's first number. If there is one, this takes it off.
std::optional<std::string> take_row_label(Row& row) {
  std::string& cell = row.cells[std::min(first_filled(row), row.cells.size() - 1)];
  const std::size_t mark = cell.find_first_not_of("0123456789");
  if (mark == 0 || mark == std::string::npos || (cell[mark] != '+' && cell[mark] != ':')) return std::nullopt;
  std::string label = cell.substr(0, mark);
  cell.erase(0, cell.find_first_not_of(' ', mark + 1));
  return label;
}

// If the row is words, a colon or an equals sign, and three numbers or more, drops all before the numbers.
bool strip_label(Row& row) {
  const auto last = std::find_if_not(row.cells.rbegin(), row.cells.rend(), is_numeric);
  if (last == row.cells.rend()) return false;
  const std::size_t mark = last->find_last_of(":=");
  if (mark == std::string::npos) return false;
  const std::string rest = last->substr(std::min(last->find_first_not_of(' ', mark + 1), last->size()));
  if (!rest.empty() && !is_numeric(rest)) return false;
  if (last - row.cells.rbegin() + (rest.empty() ? 0 : 1) < 3) return false;
  *last = rest;
  row.cells.erase(row.cells.begin(), last.base() - 1);
  return true;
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
  TableListing(Listing& listing, TableReader& table) : listing_(listing), table_(table) {}

  bool read() {
    if (!find_first_row()) return false;
    find_layout();
    number_column_ ? read_table(*number_column_) : read_list();
    return true;
  }

 private:
  bool read_ahead(std::size_t rows);  // false if there are fewer
  bool find_first_row();
  bool list_could_go_on();
  bool is_title(const Row& row) const;
  void find_layout();
  bool has_row_labels() const;
  bool use_header(const Row& header, const Row& first);
  void refuse_damaged_start() const;
  void use_shape();
  bool next_row(Row& row);
  void read_list();
  void read_table(std::size_t number_column);

  // The advice may hold {skip}, {key} and {number}.
  [[noreturn]] void fail(const Row& row, const std::string& problem, const char* advice = "") const {
    listing_.line = row.line;
    listing_.fail(problem + fmt::format(fmt::runtime(advice), fmt::arg("skip", listing_.skip_text()),
                                        fmt::arg("key", listing_.key_noun()),
                                        fmt::arg("number", listing_.number_noun())));
  }

  static constexpr const char* kAskForHeader = "; add a header line that names the columns {key} and {number}";

  Listing& listing_;
  TableReader& table_;
  const Numbers numbers_ = listing_.form.numbers;
  std::vector<Row> titles_;  // the last few rows above the numbers
  std::deque<Row> read_ahead_;
  std::optional<std::size_t> key_column_;
  std::optional<std::size_t> number_column_;  // none in a list, whose every cell is a number
  std::size_t width_ = 0;                     // no number may stand further right
  bool bracketed_ = false;
  bool row_labels_ = false;
};

void TableListing::find_layout() {
  read_ahead(kRowsThatShowTheShape);
  const Row& first = read_ahead_.front();
  if (first.separator == ';') {
    listing_.keys.doubt_commas();
    listing_.numbers.doubt_commas();
  }
  if (read_ahead_.size() > 2 && is_rule(read_ahead_[1])) {
    fail(read_ahead_[1], "a rule stands below numbers, which could be heaps above their values, or the start of a list",
         "; leave them out with {skip}, or remove the rule");
  }
  if (bracketed_ || listing_.labelled) return;
  const auto names_columns = [&](const Row& title) { return use_header(title, first); };
  if (std::any_of(titles_.rbegin(), titles_.rend(), names_columns)) return;
  row_labels_ = has_row_labels();
  if (row_labels_) return;
  refuse_damaged_start();
  use_shape();
}

// A colon may also follow the heap in a table, so there the next row must go on from this one.
bool TableListing::has_row_labels() const {
  Row first = read_ahead_.front();
  const std::optional<std::string> label = take_row_label(first);
  if (!label || !std::all_of(first.cells.begin() + first_filled(first), first.cells.end(), is_numeric)) return false;
  if (read_ahead_.front().cells[first_filled(read_ahead_.front())][label->size()] == '+') return true;
  const std::size_t length = first.cells.size() - first_filled(first);
  if (length < 2 || read_ahead_.size() == 1) return length > 2;
  Row second = read_ahead_[1];
  WholeNumberReader reader;
  return reader.read(take_row_label(second).value_or("")).number == reader.read(*label).number + length;
}

bool TableListing::find_first_row() {
  for (; read_ahead(1); read_ahead_.pop_front()) {
    Row& row = read_ahead_.front();
    bracketed_ = strip_opening(row);
    if (bracketed_ || !is_title(row)) return true;
    const auto last_three = row.cells.end() - std::min<std::ptrdiff_t>(3, std::ssize(row.cells));
    const bool ends_in_numbers = row.cells.size() > 3 && std::all_of(last_three, row.cells.end(), is_numeric);
    if (Row list = row; strip_label(list) && (!read_ahead(2) || (ends_in_numbers && list_could_go_on()))) {
      row = list;
      return listing_.labelled = true;
    }
    if (ends_in_numbers) {
      fail(row, "text and values share the line", "; end a label with a colon, or leave a title out with {skip}");
    }
    if (titles_.size() == kTitlesKept) titles_.erase(titles_.begin());
    titles_.push_back(row);
  }
  return false;
}

// Above a table, a label and numbers are only a title.
bool TableListing::list_could_go_on() {
  return !read_ahead(3) || (read_ahead_[1].cells.size() > 2 && !is_title(read_ahead_[1]));
}

bool TableListing::read_ahead(std::size_t rows) {
  for (Row row; read_ahead_.size() < rows && table_.next(row);) read_ahead_.push_back(row);
  return read_ahead_.size() >= rows;
}

bool TableListing::is_title(const Row& row) const {
  // Under a header, the values may follow a column of text.
  for (const Row& title : titles_) {
    if ((title.separator == ' ' || row.separator == ' ') && row.cells.size() != title.cells.size()) continue;
    for (const std::size_t column : number_columns(title, numbers_)) {
      if (column > 0 && column < row.cells.size() && is_numeric(row.cells[column])) return false;
    }
  }
  const std::string_view cell = without_colon(row.cells[std::min(first_filled(row), row.cells.size() - 1)]);
  if (cell.starts_with('#')) return false;  // a spreadsheet's error

  // A title may start with a count, the game's code, or a date.
  const auto is_word = [](const std::string& word) { return !is_numeric(word) && !word.starts_with('#'); };
  if (row.separator == ' ' && row.cells.size() > 2 && is_word(row.cells[1]) && is_word(row.cells[2])) return true;
  if (Row labelled = row; take_row_label(labelled) && labelled.cells.size() > 1 && is_numeric(labelled.cells[1]))
    return false;
  const bool is_code = cell.find('.') == 1 && cell.find_first_not_of('0', 2) != std::string_view::npos &&
                       cell.find_first_of("eE") == std::string_view::npos;
  return !is_numeric(cell) || is_code || std::ranges::count(cell, '-') == 2;
}

bool TableListing::use_header(const Row& header, const Row& first) {
  if (is_whole(header.cells.front())) return false;

  // Where blanks separate, a name may be two cells.
  const std::size_t width = header.cells.size();
  const bool blanks = header.separator == ' ' || first.separator == ' ';
  if (blanks ? first.cells.size() != width : first.cells.size() > width) return false;

  std::vector<std::size_t> keys = key_columns(header, numbers_);
  std::vector<std::size_t> numbers = number_columns(header, numbers_);
  if (numbers.size() == 1) std::erase(keys, numbers.front());  // "value of the heap"
  if (keys.size() > 1 || numbers.size() > 1) {
    fail(header,
         "several columns could hold the " + (keys.size() > 1 ? listing_.key_noun() : listing_.number_noun()) + 's',
         "; name just one column {key} and one {number}");
  }
  if (numbers_ == Numbers::kValues && width == 2 && keys.empty() && !numbers.empty() &&
      !number_columns(header, Numbers::kCounts).empty()) {
    fail(header, "the file has counts of values, and no heaps; add " + setting_text("table histogram"));
  }

  // Of two columns, one name tells both. But a column with no name is a row number, which need not be the key.
  const std::size_t left = first_filled(header);
  if (width == left + 2 && keys.empty() && !numbers.empty() && numbers.front() == left + 1) keys = {left};
  if (width == left + 2 && numbers.empty() && !keys.empty()) numbers = {keys.front() == left ? left + 1 : left};
  if (width == 2 && left == 1 && numbers.empty()) {
    keys.clear();
    numbers = {1};
  }
  if (numbers.empty() && width == 1 && letters_of(header.cells.front()) == "heap") {
    fail(header, "the file has heaps but no values; if they are those of value 0, add " + setting_text("table zeros"));
  }
  if (numbers.empty() && !keys.empty() && numbers_ == Numbers::kCounts && letters_of(header.cells.front()) == "value") {
    fail(header, "the file has values but no counts");
  }
  if (width == 1 && &header != &titles_.back() && !is_rule(titles_.back()) &&
      letters_of(header.cells.front()) == listing_.number_noun()) {
    fail(titles_.back(), "this stands below the header, but is no " + listing_.number_noun());
  }
  if (numbers.empty() || width == 1) return false;

  if (!keys.empty()) key_column_ = keys.front();
  number_column_ = numbers.front();
  width_ = width;
  return true;
}

// Without a header, a first row that has gone wrong would pass for a title, or give the file another shape.
void TableListing::refuse_damaged_start() const {
  const Row& first = read_ahead_.front();
  const auto filled = [](const Row& row) { return row.cells.size() - first_filled(row); };
  if (!titles_.empty() && titles_.back().cells.size() == first.cells.size()) {
    const Row& title = titles_.back();
    if ((filled(first) == 2 && is_whole(title.cells.back())) ||
        (title.separator == first.separator && is_whole(title.cells.front()) && !is_numeric(first.cells.back()))) {
      fail(title, "this is neither a header nor a row like the next", "; mend it, or leave it out with {skip}");
    }
  }
  if (filled(first) == 1 && read_ahead_.size() > 1 && filled(read_ahead_[1]) > 1) {
    fail(first, "one number stands above longer rows",
         "; complete the row, or if it is a count, leave it out with {skip}");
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
        fail(first, fmt::format("there are {} columns of numbers", numbers), kAskForHeader);
      }
    }
    return;
  }
  std::ranges::sort(starts);
  const auto distinct = static_cast<std::size_t>(std::unique(starts.begin(), starts.end()) - starts.begin());
  if (distinct + 1 < starts.size()) fail(first, "the first column repeats itself", kAskForHeader);
  key_column_ = left;
  number_column_ = left + 1;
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
    if (row_labels_ && !row.continued) listing_.add_key(take_row_label(row).value_or(""));
    for (const std::string_view whole : std::span(row.cells).subspan(row.continued ? 0 : first_filled(row))) {
      std::string_view cell = whole.substr(0, whole.find_last_not_of(bracketed_ ? "]}); " : ";") + 1);
      if (cell == "..." || cell == "\u2026") cell = "";
      if (closed && !cell.empty()) fail(row, quoted(whole) + " follows the end of the list");
      closed = closed || cell.size() < whole.size();
      if (!cell.empty() || !closed) listing_.add_number(cell);
    }
  }
  if (bracketed_ && !closed) throw InputError(listing_.input.name() + " is cut short: its bracket is never closed");
}

void TableListing::read_table(std::size_t number_column) {
  for (Row row; next_row(row);) {
    const std::vector<std::string>& cells = row.cells;
    if (cells.size() > width_ && std::any_of(cells.begin() + width_, cells.end(), is_numeric)) {
      fail(row, fmt::format("there are {} cells, but the rows above have {}", cells.size(), width_));
    }
    const auto cell = [&](std::size_t column) { return column < cells.size() ? cells[column] : std::string_view(); };
    if (key_column_) listing_.add_key(without_colon(cell(*key_column_)));
    listing_.add_number(cell(number_column));
  }
}

}  // namespace

bool read_rows(Listing& listing, TableReader& table) { return TableListing(listing, table).read(); }

}  // namespace grundy
