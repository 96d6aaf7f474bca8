#include "workflow/store/huffman.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

namespace grundy {
namespace {

constexpr int kEndOfBlock = 256;
constexpr int kLongestCode = 14;  // four codes and seven waiting bits fit a word

using CodeLengths = std::array<std::uint8_t, kEndOfBlock + 1>;  // by symbol

class BitWriter {
 public:
  explicit BitWriter(std::uint8_t* out) : out_(out) {}

  // At most 56 bits, the lowest first.
  void put(std::uint64_t bits, std::uint64_t count) {
    word_ |= bits << used_;
    used_ += count;
    std::memcpy(out_, &word_, sizeof word_);
    out_ += used_ / 8;
    word_ >>= used_ & 56;
    used_ %= 8;
  }
  void pad() { put(0, (8 - used_) % 8); }
  std::uint8_t* end() const { return out_; }

 private:
  std::uint8_t* out_;
  std::uint64_t word_ = 0;
  std::uint64_t used_ = 0;
};

std::uint32_t reversed(std::uint32_t bits, int count) {
  std::uint32_t result = 0;
  for (; count > 0; --count, bits >>= 1) result = result << 1 | (bits & 1);
  return result;
}

// The depths in Huffman's tree of at least two ascending weights. Joined nodes are made in ascending order too.
std::vector<int> depths_of(std::vector<std::uint64_t> weights) {
  const std::size_t leaves = weights.size();
  std::vector<std::size_t> parents(2 * leaves - 1);
  for (std::size_t leaf = 0, joined = leaves; weights.size() < parents.size();) {
    std::uint64_t sum = 0;
    for (int child = 0; child < 2; ++child) {
      const bool take_leaf = leaf < leaves && (joined == weights.size() || weights[leaf] <= weights[joined]);
      const std::size_t node = take_leaf ? leaf++ : joined++;
      parents[node] = weights.size();
      sum += weights[node];
    }
    weights.push_back(sum);
  }
  std::vector<int> depths(parents.size());
  for (std::size_t node = parents.size() - 1; node-- > 0;) depths[node] = depths[parents[node]] + 1;
  depths.resize(leaves);
  return depths;
}

// Counts an eighth of the bytes. It takes them in runs, since single bytes at a fixed step could all lie in one phase
// of a period.
std::array<std::uint64_t, 256> sampled_counts(std::span<const std::uint8_t> bytes) {
  constexpr std::size_t kRun = 64;
  constexpr std::size_t kStep = 509;
  std::array<std::uint64_t, 256> counts{};
  for (std::size_t first = 0; first < bytes.size(); first += kStep) {
    for (const std::uint8_t byte : bytes.subspan(first, std::min(kRun, bytes.size() - first))) ++counts[byte];
  }
  return counts;
}

CodeLengths code_lengths(std::span<const std::uint8_t> bytes) {
  // The sample may lack a byte that occurs, so all up to the largest get a code.
  std::uint8_t largest = 0;
  for (const std::uint8_t byte : bytes) largest = std::max(largest, byte);
  const std::array counts = sampled_counts(bytes);
  std::vector<std::pair<std::uint64_t, int>> symbols{{0, kEndOfBlock}};
  for (int symbol = 0; symbol <= largest; ++symbol) symbols.emplace_back(counts[symbol], symbol);
  std::ranges::sort(symbols);

  // Raising the least weights flattens the tree.
  std::vector<std::uint64_t> weights(symbols.size());
  std::vector<int> depths;
  for (std::uint64_t least = 1; depths.empty() || std::ranges::max(depths) > kLongestCode; least *= 2) {
    for (std::size_t i = 0; i < symbols.size(); ++i) weights[i] = std::max(symbols[i].first, least);
    depths = depths_of(weights);
  }
  CodeLengths lengths{};
  for (std::size_t i = 0; i < symbols.size(); ++i) lengths[symbols[i].second] = depths[i];
  return lengths;
}

}  // namespace

std::size_t huffman_bound(std::size_t bytes) { return bytes * kLongestCode / 8 + 256; }

std::uint8_t* write_huffman_block(std::span<const std::uint8_t> bytes, std::uint8_t* out, bool last) {
  const CodeLengths lengths = code_lengths(bytes);
  BitWriter writer(out);
  writer.put(last ? 0b101 : 0b100, 3);  // a block with its own codes:
  writer.put(0, 5);                     // 257 for literals,
  writer.put(1, 5);                     // and 2 for distances, unused, since some readers refuse fewer

  // The code for the lengths themselves: four bits for each of 0 to 15, and no repeats, which the format lists first.
  writer.put(19 - 4, 4);
  for (int i = 0; i < 19; ++i) writer.put(i < 3 ? 0 : 4, 3);
  for (const int length : lengths) writer.put(reversed(length, 4), 4);
  for (int distance = 0; distance < 2; ++distance) writer.put(reversed(1, 4), 4);

  std::array<std::uint32_t, kLongestCode + 2> next_code{};
  for (const int length : lengths) next_code[length + 1] += length > 0;
  for (int length = 1; length <= kLongestCode; ++length) {
    next_code[length] = (next_code[length - 1] + next_code[length]) * 2;
  }
  std::array<std::uint16_t, kEndOfBlock + 1> codes{};
  for (int symbol = 0; symbol <= kEndOfBlock; ++symbol) {
    codes[symbol] = reversed(next_code[lengths[symbol]]++, lengths[symbol]);
  }

  std::size_t place = 0;
  for (; place + 4 <= bytes.size(); place += 4) {
    std::uint64_t bits = 0;
    std::uint64_t count = 0;
    for (std::size_t i = 4; i-- > 0;) {
      bits = bits << lengths[bytes[place + i]] | codes[bytes[place + i]];
      count += lengths[bytes[place + i]];
    }
    writer.put(bits, count);
  }
  for (; place < bytes.size(); ++place) writer.put(codes[bytes[place]], lengths[bytes[place]]);
  writer.put(codes[kEndOfBlock], lengths[kEndOfBlock]);

  if (!last) writer.put(0, 3);  // an empty stored block, which ends on a whole byte
  writer.pad();
  if (!last) writer.put(0xffff0000, 32);
  return writer.end();
}

}  // namespace grundy
