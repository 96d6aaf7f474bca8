#include "kernels/runs/text/set_file.h"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/ranges.h>

#include "grundy/errors.h"
#include "kernels/rules/sets.h"
#include "kernels/runs/text/table_reader.h"
#include "kernels/runs/text/whole_number.h"

namespace grundy {
namespace {

struct NumberRow {
  std::int64_t line;
  std::vector<std::uint64_t> numbers;
};

class SetFile {
 public:
  explicit SetFile(TextInput& input) : input_(input) {
    TableReader table(input, TableOf::kNumbers);
    const auto has_digit = [](const std::string& cell) { return std::ranges::any_of(cell, is_digit); };
    for (Row row; table.next(row);) {
      if (rows_.empty() && std::ranges::none_of(row.cells, has_digit)) {
        heading_ = row;
      } else {
        add_row(row);
      }
    }
    if (rows_.empty()) throw InputError(input.name() + " lists no members");
    find_layout();
  }

  const std::vector<NumberRow>& rows() const { return rows_; }

 private:
  [[noreturn]] void fail(std::int64_t line, const std::string& cause) const {
    throw InputError(input_.where(line) + ": " + cause);
  }

  // Brackets around a list are dropped, and so is the place with which R starts a line, as in "[6] 13 17".
  void add_row(const Row& row) {
    const bool placed = row.cells.size() > 1 && row.cells[0].starts_with('[') && row.cells[0].ends_with(']');
    NumberRow& read = row.continued && !rows_.empty() ? rows_.back() : rows_.emplace_back(NumberRow{row.line, {}});
    for (std::string_view cell : std::span(row.cells).subspan(placed ? 1 : 0)) {
      cell.remove_prefix(std::min(cell.find_first_not_of("[{( "), cell.size()));
      cell = cell.substr(0, cell.find_last_not_of("]}) ") + 1);
      if (cell.empty()) continue;
      auto [number, problem] = reader_.read(cell);
      if (problem == nullptr && cell.find(' ') != std::string_view::npos) problem = "could be one number or several";
      if (problem == nullptr && number > 0 && cell[0] == '0') problem = "starts with 0, as if a comma marked thousands";
      if (problem != nullptr) fail(row.line, fmt::format("the member {} {}", quoted(cell), problem));
      if (++count_ > 2 * kMaxMembers) fail(row.line, "the limit is " + with_commas(kMaxMembers) + " members");
      read.numbers.push_back(number);
    }
    all_like_thousands_ &= read.numbers.size() == 2 && row.cells.back().size() == 3;
    if (read.numbers.empty()) rows_.pop_back();
  }

  // Several numbers to a line are a list that wraps, or an index and a member. Any other table could be misread.
  void find_layout() {
    const auto wide = std::ranges::find_if(rows_, [](const NumberRow& row) { return row.numbers.size() > 1; });
    const std::size_t headings = heading_.cells.size();
    if (headings > 1 && (heading_.separator != ' ' || headings == rows_[0].numbers.size())) return drop_indices();
    if (wide == rows_.end() || rows_.size() == 1) return;
    if (wide != rows_.begin() || all_like_thousands_) {
      fail(wide->line, "this could be one number or several; write no marks for thousands");
    }
    counts_on(1) ? drop_indices() : require_order();
  }

  bool counts_on(std::size_t row) const { return rows_[row].numbers[0] == rows_[row - 1].numbers[0] + 1; }

  void drop_indices() {
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (rows_[i].numbers.size() == 2 && (i == 0 || counts_on(i))) continue;
      fail(rows_[i].line,
           "a table must have numbered rows, each with the next index and one member; or save the members alone");
    }
    for (NumberRow& row : rows_) row.numbers.erase(row.numbers.begin());
  }

  void require_order() const {
    std::uint64_t last = 0;
    for (const auto& [line, numbers] : rows_) {
      for (const std::uint64_t number : numbers) {
        if (number < std::exchange(last, number)) fail(line, "a list that wraps must ascend, or it could be a table");
      }
    }
  }

  TextInput& input_;
  WholeNumberReader reader_;
  std::vector<NumberRow> rows_;
  Row heading_;
  Heap count_ = 0;
  bool all_like_thousands_ = true;
};

}  // namespace

std::string with_set_read(const std::string& game) {
  Scanner in(game, "game");
  const bool all_but = take_prefix(in, "allbut");
  if ((!all_but && !take_prefix(in, "sub")) || !in.take("@")) return game;
  if (in.done()) in.fail("name a file after the @");

  TextInput input{std::string(in.rest())};
  const SetFile file(input);
  const Heap largest = all_but ? kMaxLeftOut : kMaxSubtrahend;
  std::string text = all_but ? "allbut:" : "sub:";
  for (const auto& [line, numbers] : file.rows()) {
    if (std::ranges::min(numbers) < 1 || std::cmp_greater(std::ranges::max(numbers), largest)) {
      throw InputError(input.where(line) + ": members run from 1 to the limit of " + with_commas(largest));
    }
    fmt::format_to(std::back_inserter(text), "{},", fmt::join(numbers, ","));
  }
  text.pop_back();
  return text;
}

}  // namespace grundy
