// One block of the deflate format (RFC 1951) with literals only. A game's values seldom repeat in long strings, and
// leaving out the search for them is several times as fast as any level of libdeflate or zlib. With ISA-L in its place,
// whole runs of the fastest games took an eighth longer, for files of the same size.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace grundy {

class HuffmanBlock {
 public:
  // `bytes` must outlive this, and not be empty.
  explicit HuffmanBlock(std::span<const std::uint8_t> bytes);

  // How many bytes `write` may touch.
  std::size_t bound() const { return bytes_.size() * kLongestCode / 8 + 256; }

  // Writes the block and pads it to a whole byte. Unless it is the last, more blocks may follow. Returns its end.
  std::uint8_t* write(std::uint8_t* out, bool last) const;

 private:
  static constexpr int kEndOfBlock = 256;
  static constexpr int kLongestCode = 14;  // four codes and seven waiting bits fit a word

  std::span<const std::uint8_t> bytes_;
  std::array<std::uint8_t, kEndOfBlock + 1> lengths_{};  // of each symbol's code
};

}  // namespace grundy
