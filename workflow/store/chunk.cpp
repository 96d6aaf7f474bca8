#include "workflow/store/chunk.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include <libdeflate.h>

#include "workflow/store/huffman.h"

namespace grundy {
namespace {

constexpr int kLevel = 1;  // the fastest: these sequences have few repeats for a higher level to find

using Byte = std::uint8_t;

// Byte b of element i goes to planes[b * size + place + i]. The result lasts until this thread's next call.
template <typename Integer>
std::span<const Byte> shuffle(std::span<const Integer> elements, std::size_t width, std::size_t place,
                              std::size_t size) {
  thread_local std::vector<Byte> planes;
  planes.assign(width * size, 0);
  for (std::size_t byte = 0; byte < width; ++byte) {
    std::ranges::transform(elements, planes.data() + byte * size + place,
                           [shift = 8 * byte](Integer element) { return static_cast<Byte>(element >> shift); });
  }
  return planes;
}

// Whether the last bytes occurred before, near enough for deflate to refer to them, as they do in a period or in
// padding.
bool ends_in_repeat(std::span<const Byte> plane) {
  constexpr std::size_t kFarthest = 1 << 15;
  constexpr std::size_t kRepeat = 128;
  return memmem(plane.last(kFarthest).data(), kFarthest - 1, plane.last(kRepeat).data(), kRepeat) != nullptr;
}

// A zlib stream. The first `literals` bytes are not searched for repeats.
std::string deflate(std::span<const Byte> bytes, std::size_t literals) {
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  thread_local std::vector<Byte> packed;

  const std::span rest = bytes.subspan(literals);
  const std::size_t rest_bound = libdeflate_deflate_compress_bound(compressor.get(), rest.size());
  packed.resize(std::max(packed.size(), 6 + huffman_bound(literals) + rest_bound));
  Byte* end = std::ranges::copy(std::array<Byte, 2>{0x78, 0x01}, packed.data()).out;
  if (literals > 0) end = write_huffman_block(bytes.first(literals), end, rest.empty());
  if (!rest.empty()) end += libdeflate_deflate_compress(compressor.get(), rest.data(), rest.size(), end, rest_bound);
  const std::uint32_t checksum = libdeflate_adler32(1, bytes.data(), bytes.size());
  for (const int shift : {24, 16, 8, 0}) *end++ = static_cast<Byte>(checksum >> shift);
  return {reinterpret_cast<const char*>(packed.data()), static_cast<std::size_t>(end - packed.data())};
}

std::string deflate_values(std::span<const Byte> planes) {
  return deflate(planes, ends_in_repeat(planes.first(kChunkHeaps)) ? 0 : kChunkHeaps);
}

}  // namespace

PackedChunk encode_chunk(const Chunk& chunk, Element narrowest) {
  Value bits = 0;
  for (const Value value : chunk.values) bits |= value;
  const Element needed = bits >> 16 ? Element::kUint32 : bits >> 8 ? Element::kUint16 : Element::kUint8;
  const Element element = std::max(narrowest, needed);
  return {{chunk.first, chunk.first + std::ssize(chunk.values)},
          element,
          deflate_values(shuffle(chunk.values, size_of(element), chunk.first % kChunkHeaps, kChunkHeaps))};
}

bool decode_chunk(std::string_view bytes, Element element, std::span<Value> values) {
  thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  thread_local std::vector<Byte> planes;

  planes.resize(size_of(element) * kChunkHeaps);
  if (libdeflate_zlib_decompress(decompressor.get(), bytes.data(), bytes.size(), planes.data(), planes.size(),
                                 nullptr) != LIBDEFLATE_SUCCESS) {
    return false;
  }
  std::copy_n(planes.data(), kChunkHeaps, values.data());
  for (std::size_t byte = 1; byte < size_of(element); ++byte) {
    const Byte* plane = planes.data() + byte * kChunkHeaps;
    for (Heap i = 0; i < kChunkHeaps; ++i) values[i] |= Value{plane[i]} << (8 * byte);
  }
  return true;
}

std::string encode_cells(std::span<const std::int64_t> cells, std::size_t size) {
  return deflate(shuffle(cells, sizeof(std::int64_t), 0, size), 0);
}

Range first_chunk_of(Range heaps) {
  return {heaps.first, std::min(heaps.end, (heaps.first / kChunkHeaps + 1) * kChunkHeaps)};
}

}  // namespace grundy
