// Whole numbers as programs and spreadsheets write them in a cell: 1200, *3, 1,200, 1 200, 1200.0, 1.200e+03.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace grundy {

// One for each column, since it learns the column's decimal mark.
class WholeNumberReader {
 public:
  struct Result {
    std::uint64_t number = 0;
    const char* problem = nullptr;  // if set, the words that follow the cell in a message
  };

  // Whether the cell is meant as a number, be it whole or not.
  static bool looks_numeric(std::string_view cell);

  // `expected` settles a spelling that could mean two numbers, or that may have been rounded.
  Result read(std::string_view cell, std::optional<std::uint64_t> expected = {});

  // Where semicolons separate, a comma is as likely to be a decimal mark as a mark of thousands.
  void doubt_commas() { comma_is_doubtful_ = true; }

 private:
  Result read_decimal(std::string_view cell, std::optional<std::uint64_t> expected);

  char decimal_mark_ = 0;
  bool comma_is_doubtful_ = false;
};

}  // namespace grundy
