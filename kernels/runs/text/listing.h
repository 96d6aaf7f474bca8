// Someone else's values in a text file: a b-file, a table with a column of heaps, or a plain list.
// The first rows settle the layout. A later row that does not fit it is an error, never skipped.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>

#include "grundy/types.h"
#include "kernels/runs/text/table_reader.h"
#include "kernels/runs/text/whole_number.h"

namespace grundy {

struct ListedValue {
  Heap heap = 0;  // in a file without heaps, the position from 0
  Value value = 0;
  std::int64_t line = 0;
};

class Listing {
 public:
  // This and `next` throw InputError, naming the line.
  explicit Listing(const std::filesystem::path& path);

  const std::string& name() const { return table_.name(); }
  bool has_heaps() const { return heap_column_ || states_first_heap_; }

  // False at the end.
  bool next(ListedValue& listed);

 private:
  bool find_first_row();
  void skip_to_json_values(Row& row);
  bool is_title(const Row& row) const;
  bool use_header(const Row& header, const Row& first);
  void refuse_damaged_start() const;
  void use_shape();
  bool next_row();
  bool next_in_list(ListedValue& listed);
  bool next_in_table(ListedValue& listed);
  Heap heap_in(std::string_view cell);
  Value value_in(std::string_view cell);
  [[noreturn]] void fail(const Row& row, const std::string& problem) const;

  TableReader table_;
  std::vector<Row> titles_;  // the last few rows above the values
  std::deque<Row> read_ahead_;
  Row row_;

  std::optional<std::size_t> heap_column_;
  std::optional<std::size_t> value_column_;  // none in a plain list, whose every cell is a value
  std::size_t width_ = 0;                    // no number may stand further right

  std::size_t next_cell_ = 0;
  bool in_json_object_ = false;     // the list is its field "values", and all else is passed over
  bool states_first_heap_ = false;  // in a field "first_heap" before that one
  bool bracketed_ = false;
  bool list_closed_ = false;
  Heap next_heap_ = 0;
  WholeNumberReader heaps_;
  WholeNumberReader values_;
};

}  // namespace grundy
