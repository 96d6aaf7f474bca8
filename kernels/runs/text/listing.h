// Someone else's values in a text file: a b-file, a table with a column of heaps, a plain list, or a JSON object.
#pragma once

#include <functional>

#include "grundy/types.h"
#include "kernels/runs/text/text_input.h"
#include "kernels/runs/text/whole_number.h"

namespace grundy {

struct ListedValue {
  Heap heap = 0;
  Value value = 0;
  std::int64_t line = 0;
  bool heap_stated = false;  // if not, in the whole file, `heap` is the position from 0
};

using TakeListed = std::function<void(ListedValue)>;

// Turns cells into values. Each call throws InputError, naming `line`.
class Listing {
 public:
  Listing(TextInput& text, const TakeListed& take) : input(text), take_(take) {}

  // Where this is not called, a value's heap follows the one before.
  void add_heap(std::string_view cell);
  void add_value(std::string_view cell);

  [[noreturn]] void fail(const std::string& problem) const;

  TextInput& input;
  std::int64_t line = 1;
  WholeNumberReader heaps;
  WholeNumberReader values;

 private:
  const TakeListed& take_;
  ListedValue next_;
};

// In a table or a list, the first rows settle the layout. A later row that does not fit it is an error, never skipped.
void read_listing(Listing& listing);

// The first list that is named "values", from the heap in a field "first_heap" before it, in its object or an outer
// one.
void read_json_listing(Listing& listing);

}  // namespace grundy
