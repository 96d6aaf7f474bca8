// A chunk of values as HDF5's shuffle and deflate filters would store it, but made faster, and on any thread.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kernels/sequence/sink.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

// The integers in a file, little-endian, numbered by their size in bytes.
enum class Element { kUint8 = 1, kUint16 = 2, kUint32 = 4, kInt64 = 8 };

inline std::size_t size_of(Element element) { return static_cast<std::size_t>(element); }

// Always kChunkHeaps elements: heap n is at n mod kChunkHeaps, and zeros pad what `heaps` leaves.
struct PackedChunk {
  Range heaps;
  Element element = Element::kUint8;
  std::string bytes;
};

// In the narrowest element, from `narrowest` on, that holds the values.
PackedChunk encode_chunk(const Chunk& chunk, Element narrowest);

// Fills kChunkHeaps values. False if the bytes are not such a chunk.
bool decode_chunk(std::string_view bytes, Element element, std::span<Value> values);

// A chunk of `size` int64 cells, of which those after `cells` are zero.
std::string encode_cells(std::span<const std::int64_t> cells, std::size_t size);

// The part of `heaps` that lies in the chunk of its first heap.
Range first_chunk_of(Range heaps);

}  // namespace grundy
