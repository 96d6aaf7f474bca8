#include "kernels/runs/text/listing.h"

#include <limits>

#include "grundy/errors.h"
#include "kernels/support/messages.h"

namespace grundy {

void Listing::add_heap(std::string_view cell) {
  if (cell.empty()) fail("the heap is missing");
  const auto [number, problem] = heaps.read(cell, next_.heap);
  if (problem != nullptr) fail("the heap " + quoted(cell) + ' ' + problem);
  if (number > kMaxHeap) fail("the heap " + quoted(cell) + " is past the limit of 2^62");
  next_ = {.heap = static_cast<Heap>(number), .heap_stated = true};
}

void Listing::add_value(std::string_view cell) {
  if (cell.empty()) fail("a value is missing");
  const auto [number, problem] = values.read(cell);
  if (problem != nullptr) fail("the value " + quoted(cell) + ' ' + problem);
  if (number > std::numeric_limits<Value>::max()) fail("the value " + quoted(cell) + " is past the limit of 2^32-1");
  take_({next_.heap++, static_cast<Value>(number), line, next_.heap_stated});
}

void Listing::fail(const std::string& problem) const { throw InputError(input.where(line) + ": " + problem); }

}  // namespace grundy
