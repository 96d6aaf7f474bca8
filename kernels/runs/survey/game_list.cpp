#include "kernels/runs/survey/game_list.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "grundy/errors.h"
#include "kernels/rules/numbers.h"
#include "kernels/rules/scanner.h"
#include "kernels/runs/text/set_file.h"
#include "kernels/runs/text/table_reader.h"

namespace grundy {
namespace {

// The layout is judged from this many rows. Every row is then read by it.
constexpr std::size_t kSampleRows = 256;

bool is_alphanumeric(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

// Without the marks that keep a code as text in a spreadsheet, '0.770 and ="0.770", or in Markdown.
std::string cell_of(const Row& row, std::size_t column) {
  if (column >= row.cells.size()) return {};
  const std::string& cell = row.cells[column];
  if (cell.size() > 2 && cell.starts_with("=\"") && cell.ends_with('"')) return cell.substr(2, cell.size() - 3);
  if (cell.size() > 2 && cell.starts_with('`') && cell.ends_with('`')) return cell.substr(1, cell.size() - 2);
  return cell.substr(cell.starts_with('\'') ? 1 : 0);
}

bool starts_like_a_code(const std::string& cell) {
  return !cell.empty() && (is_digit(cell[0]) || cell[0] == '.' || cell.starts_with("\u00B7") ||
                           lower_case(cell).starts_with("sub:") || lower_case(cell).starts_with("allbut:"));
}

// Returns the cell, unless it could be misread.
std::string checked_cell(std::string cell) {
  const auto fail = [&](const std::string& why) { return InputError("game " + quoted(cell) + ": " + why); };
  if (starts_like_a_code(cell) && cell.find(":@") == std::string::npos) {
    // Most letters are digits too, so "0.77 done" would be a game.
    for (std::size_t blank = cell.find(' '); blank != std::string::npos; blank = cell.find(' ', blank + 1)) {
      const std::size_t next = cell.find_first_not_of(' ', blank);
      if (next != std::string::npos && is_alphanumeric(cell[blank - 1]) && is_alphanumeric(cell[next])) {
        throw fail("it has a blank inside; put one game on each line, and # before a note");
      }
    }
    if (lower_case(cell).find("e-") != std::string::npos || lower_case(cell).find("e+") != std::string::npos) {
      throw fail("a spreadsheet may have rounded this code; format the column as text");
    }
    if (cell.find("??") != std::string::npos || cell.find(".?") != std::string::npos) {
      throw fail("in a list, ? is a digit's suffix; give patterns on the command line");
    }
  }
  return cell;
}

std::optional<Game> game_in(const Row& row, std::size_t column) {
  try {
    return read_game(checked_cell(cell_of(row, column)));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// How surely a header names the games: 2 for "Game", 1 for "my octal codes", 0 for "notes".
int header_rank(const std::string& cell) {
  constexpr std::array<std::string_view, 8> kWords{"game", "code", "octal", "name", "spiel", "jeu", "juego", "gioco"};
  const std::string text = lower_case(cell);
  if (text == "game" || text == "games" || text == "code" || text == "codes") return 2;
  return std::ranges::any_of(kWords, [&](auto word) { return text.find(word) != std::string::npos; }) ? 1 : 0;
}

bool holds_a_game(const Row& row) {
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    if (game_in(row, column)) return true;
  }
  return false;
}

// A single unknown word is more likely a misspelt name than a title, and a number means a row of data.
bool is_heading(const Row& row) {
  if (std::ranges::any_of(row.cells, starts_like_a_code)) return false;
  return row.cells.size() > 1 || header_rank(row.cells[0]) > 0 || row.cells[0].find(' ') != std::string::npos;
}

class ListReader {
 public:
  explicit ListReader(const std::filesystem::path& path) : input_(path), table_(input_, TableOf::kGames) {
    for (Row row; sample_.size() < kSampleRows && next_row(row);) sample_.push_back(row);
  }

  void read(GameNames& games, const std::optional<std::string>& asked, const Notice& notice) {
    find_first_data();
    const std::optional<std::size_t> column = asked ? asked_column(*asked) : guessed_column();
    if (first_data_ == sample_.size()) throw InputError(input_.name() + " lists no games");
    for (std::size_t i = 0; i < first_data_; ++i) {
      if (i + 1 == first_data_ && column && (asked || header_rank(header(*column)) == 2)) break;
      notice(input_.where(sample_[i].line) + " is taken for a heading: " + quoted(sample_[i].cells.front()));
    }
    for (std::size_t i = first_data_; i < sample_.size(); ++i) add_row(games, sample_[i], column);
    for (Row row; next_row(row);) add_row(games, row, column);
  }

 private:
  bool next_row(Row& row) {
    while (table_.next(row)) {
      if (!is_rule(row)) return true;
    }
    return false;
  }

  std::string header(std::size_t column) const {
    return first_data_ > 0 ? cell_of(sample_[first_data_ - 1], column) : "";
  }

  // Whatever stands above a sure header is a title.
  void find_first_data() {
    for (std::size_t i = 0; i < sample_.size(); ++i) {
      const Row& row = sample_[i];
      const bool sure = std::ranges::any_of(row.cells, [](const auto& cell) { return header_rank(cell) == 2; });
      const bool game = holds_a_game(row);
      if (game && (!sure || game_in(row, 0))) return;
      if (sure || (first_data_ == i && is_heading(row))) first_data_ = i + 1;
      if (sure && row.cells.size() > 1) return;
      if (sure && i + 1 < sample_.size() && sample_[i + 1].cells.size() == 1) return;
    }
  }

  std::size_t asked_column(const std::string& asked) {
    for (std::size_t i = 0; i < sample_.size(); ++i) {
      const auto found = std::ranges::find(sample_[i].cells, lower_case(asked), lower_case);
      if (found == sample_[i].cells.end() || starts_like_a_code(asked)) continue;
      first_data_ = i + 1;
      return found - sample_[i].cells.begin();
    }
    const std::string setting = setting_text("column");
    if (asked.empty() || !std::ranges::all_of(asked, is_digit) || parse_count(asked, setting) == 0) {
      throw InputError(setting + ' ' + quoted(asked) + ": " + input_.name() +
                       " has no such header; give a header's text, or a number from 1");
    }
    return parse_count(asked, setting) - 1;
  }

  // Nothing if the whole list is one line of games.
  std::optional<std::size_t> guessed_column() const {
    if (first_data_ == sample_.size()) return 0;
    const Row& first = sample_[first_data_];
    std::map<std::size_t, std::size_t> games_by_column;
    for (std::size_t i = first_data_; i < sample_.size(); ++i) {
      for (std::size_t column = 0; column < sample_[i].cells.size(); ++column) {
        if (game_in(sample_[i], column)) ++games_by_column[column];
      }
    }
    const std::size_t headers = first_data_ > 0 ? sample_[first_data_ - 1].cells.size() : 0;
    if (headers < 2 && sample_.back().line == first.line && games_by_column.size() > 1) return std::nullopt;

    int best_rank = 0;
    for (const auto& [column, count] : games_by_column) best_rank = std::max(best_rank, header_rank(header(column)));
    if (headers < 2) best_rank = 0;  // one cell above a table is a title
    for (std::size_t column = 0; column < headers && best_rank == 0; ++column) {
      if (header_rank(header(column)) == 2 && (headers > 1 || games_by_column.empty())) return column;
    }
    std::erase_if(games_by_column, [&](const auto& entry) { return header_rank(header(entry.first)) < best_rank; });
    if (games_by_column.empty()) return 0;

    const std::size_t fullest = std::ranges::max_element(games_by_column, {}, [](auto& e) { return e.second; })->first;
    for (const auto& [column, count] : games_by_column) require_agreement(fullest, column);
    return fullest;
  }

  // A column of names may stand beside the codes. A column of seconds must not be taken for them.
  void require_agreement(std::size_t column, std::size_t other) const {
    for (std::size_t i = first_data_; i < sample_.size() && column != other; ++i) {
      const std::optional<Game> rival = game_in(sample_[i], other);
      const std::optional<Game> game = game_in(sample_[i], column);
      if (!rival || !game || *rival == *game) continue;
      throw InputError(fmt::format("{0}: both {1} and {2} could be the game; choose with {3} {4} or {3} {5}",
                                   input_.where(sample_[i].line), quoted(sample_[i].cells[column]),
                                   quoted(sample_[i].cells[other]), setting_text("column"), column + 1, other + 1));
    }
  }

  void add_row(GameNames& games, const Row& row, std::optional<std::size_t> column) const {
    if (first_data_ > 0 && row.cells == sample_[first_data_ - 1].cells) return;  // where two files were joined
    try {
      for (std::size_t i = column.value_or(0); i < (column ? *column + 1 : row.cells.size()); ++i) {
        const std::string cell = cell_of(row, i);
        if (cell.empty() && column) throw InputError(fmt::format("column {} has no game", i + 1));
        // A spreadsheet saves 4.0 as 4.
        if (!cell.empty()) add_game(games, checked_cell(cell == "0" || cell == "4" ? cell + ".0" : cell));
      }
    } catch (const InputError& error) {
      const bool heading = row.line == sample_.front().line && !starts_like_a_code(row.cells.front());
      throw InputError(input_.where(row.line) + ": " + error.what() + (heading ? "; put # before a heading" : ""));
    }
  }

  TextInput input_;
  TableReader table_;
  std::vector<Row> sample_;
  std::size_t first_data_ = 0;  // the rows before it are titles, and the last of them is the header
};

}  // namespace

void add_list(GameNames& games, const std::filesystem::path& path, const std::optional<std::string>& column,
              const Notice& notice) {
  ListReader(path).read(games, column, notice);
}

}  // namespace grundy
