#include "driver/store/chunk.h"

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

#include <libdeflate.h>

namespace grundy {
namespace {

constexpr int kLevel = 1;  // the fastest: these sequences have few repeats for a higher level to find

using Byte = unsigned char;

// Byte b of element i goes to planes[b * size + place + i].
template <typename Integer>
std::string shuffle_and_deflate(std::span<const Integer> elements, std::size_t width, std::size_t place,
                                std::size_t size) {
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  thread_local std::vector<Byte> planes;
  thread_local std::string packed;

  planes.assign(width * size, 0);
  for (std::size_t byte = 0; byte < width; ++byte) {
    std::ranges::transform(elements, planes.data() + byte * size + place,
                           [shift = 8 * byte](Integer element) { return static_cast<Byte>(element >> shift); });
  }
  packed.resize(libdeflate_zlib_compress_bound(compressor.get(), planes.size()));
  return packed.substr(
      0, libdeflate_zlib_compress(compressor.get(), planes.data(), planes.size(), packed.data(), packed.size()));
}

}  // namespace

Chunk encode_chunk(const Block& block, Element narrowest) {
  Value bits = 0;
  for (const Value value : block.values) bits |= value;
  const Element needed = bits >> 16 ? Element::kUint32 : bits >> 8 ? Element::kUint16 : Element::kUint8;
  const Element element = std::max(narrowest, needed);
  return {{block.first, block.first + std::ssize(block.values)},
          element,
          shuffle_and_deflate(block.values, size_of(element), block.first % kBlockHeaps, kBlockHeaps)};
}

bool decode_chunk(std::string_view bytes, Element element, std::span<Value> values) {
  thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  thread_local std::vector<Byte> planes;

  planes.resize(size_of(element) * kBlockHeaps);
  if (libdeflate_zlib_decompress(decompressor.get(), bytes.data(), bytes.size(), planes.data(), planes.size(),
                                 nullptr) != LIBDEFLATE_SUCCESS) {
    return false;
  }
  std::copy_n(planes.data(), kBlockHeaps, values.data());
  for (std::size_t byte = 1; byte < size_of(element); ++byte) {
    const Byte* plane = planes.data() + byte * kBlockHeaps;
    for (Heap i = 0; i < kBlockHeaps; ++i) values[i] |= Value{plane[i]} << (8 * byte);
  }
  return true;
}

std::string encode_cells(std::span<const std::int64_t> cells, std::size_t size) {
  return shuffle_and_deflate(cells, sizeof(std::int64_t), 0, size);
}

Range first_block_of(Range heaps) {
  return {heaps.first, std::min(heaps.end, (heaps.first / kBlockHeaps + 1) * kBlockHeaps)};
}

}  // namespace grundy
