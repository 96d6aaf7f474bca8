#include "kernels/check/findings.h"

#include <bit>

#include <libdeflate.h>

#include "kernels/support/messages.h"

namespace grundy {

Refuted Refuted::wrong_value(Heap heap, Value stated, Value right) {
  const std::string reason = right > stated ? "a move reaches that value" : "its value is " + std::to_string(right);
  return Refuted(
      "heap " + std::to_string(heap) + " is wrong: the run has " + std::to_string(stated) + ", but " + reason, heap);
}

std::string heaps_text(Range heaps) { return "heaps " + with_commas(heaps.first) + ".." + with_commas(heaps.end - 1); }

std::uint32_t checksum(std::uint32_t earlier, std::span<const Value> values) {
  static_assert(std::endian::native == std::endian::little);
  return values.empty() ? earlier : libdeflate_crc32(earlier, values.data(), values.size_bytes());
}

}  // namespace grundy
