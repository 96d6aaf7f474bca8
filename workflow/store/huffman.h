// One block of the deflate format (RFC 1951) with literals only. A game's values seldom repeat in long strings, and
// leaving out the search for them is several times as fast as any level of libdeflate or zlib. With ISA-L in its place,
// whole runs of the fastest games took an eighth longer, for files of the same size.
#pragma once

#include <cstdint>
#include <span>

namespace grundy {

// How many bytes `write_huffman_block` may touch.
std::size_t huffman_bound(std::size_t bytes);

// Writes `bytes`, which must not be empty, and pads the block to a whole byte. Unless it is the last, more blocks may
// follow. Returns its end.
std::uint8_t* write_huffman_block(std::span<const std::uint8_t> bytes, std::uint8_t* out, bool last);

}  // namespace grundy
