#include "kernels/check/findings.h"

#include <bit>

#include <fmt/format.h>
#include <libdeflate.h>

#include "kernels/support/messages.h"

namespace grundy {

Refuted wrong_value(Heap heap, Value stated, Value right) {
  const std::string reason = right > stated ? "a move reaches that value" : fmt::format("its value is {}", right);
  return Refuted(fmt::format("heap {} is wrong: the run has {}, but {}", heap, stated, reason), heap);
}

void demand(bool holds, const std::string& otherwise) {
  if (!holds) throw Refuted("the certificate is wrong: " + otherwise);
}

std::string heaps_text(Range heaps) { return "heaps " + with_commas(heaps.first) + ".." + with_commas(heaps.end - 1); }

std::uint32_t checksum(std::uint32_t earlier, std::span<const Value> values) {
  static_assert(std::endian::native == std::endian::little);
  return values.empty() ? earlier : libdeflate_crc32(earlier, values.data(), values.size_bytes());
}

}  // namespace grundy
