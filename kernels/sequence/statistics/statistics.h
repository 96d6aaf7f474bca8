// What a reader needs to know of a sequence without its values. It does not depend on how the heaps were batched.
// Memory: 48 bytes a value, and at most 8 MB of histograms.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grundy/game.h"
#include "kernels/mex/space/mask.h"
#include "kernels/sequence/sink.h"

namespace grundy {

// Where one value occurs. Each array is indexed by the heap's parity, and holds -1 for no heap.
struct Occurrences {
  CountByParity count{};
  std::array<Heap, 2> first{-1, -1};
  std::array<Heap, 2> last{-1, -1};

  std::uint64_t total() const { return count[0] + count[1]; }
  Heap first_heap() const;  // -1 if the value never occurs
  Heap last_heap() const;
  friend bool operator==(const Occurrences&, const Occurrences&) = default;
};

// rows[r][b] counts the heaps n with n >> heap_shift == r and G(n) >> value_shift == b. A row has no trailing zeros.
// Each shift is the least that keeps within the limits.
struct RangeHistograms {
  static constexpr std::size_t kMaxRows = 1024;
  static constexpr std::size_t kMaxBins = 1024;

  int heap_shift = std::countr_zero(std::uint64_t{kChunkHeaps});
  int value_shift = 0;
  std::vector<std::vector<std::uint64_t>> rows;

  bool ends_row(Heap end) const { return end % (Heap{1} << heap_shift) == 0; }
  friend bool operator==(const RangeHistograms&, const RangeHistograms&) = default;
};

struct RareHeaps {
  Mask mask;
  std::uint64_t count = 0;
  Heap last = -1;
};

struct Statistics {
  Heap size = 0;                          // of heaps 0..size-1
  std::uint32_t signature = 0;            // CRC-32 of the values as little-endian uint32
  std::vector<std::uint32_t> signatures;  // [k] is the signature of heaps 0..2^k
  std::vector<Occurrences> values;        // indexed by value, up to the largest
  RangeHistograms ranges;

  // For the end of each row of `ranges`, the signature of the heaps below it. Rows are shorter than the stretches
  // between waypoints. Those that an earlier version computed are missing.
  std::map<Heap, std::uint32_t> row_signatures;

  // These need size > 0.
  Value max_value() const { return static_cast<Value>(values.size() - 1); }
  Heap max_heap() const { return values.back().first_heap(); }

  // Every signature that it has, by the end of its heaps.
  std::map<Heap, std::uint32_t> known_signatures() const;

  // The rare heaps under the best mask. Nothing if over a quarter of the heaps are rare.
  std::optional<RareHeaps> rare(const Game& game) const;

  // Takes in the values of the next heaps, on this thread.
  void append(std::span<const Value> next);

  friend bool operator==(const Statistics&, const Statistics&) = default;
};

// Feeds `statistics`, which must outlive it, with the heaps from statistics.size on.
class StatisticsSink : public Sink {
 public:
  explicit StatisticsSink(Statistics& statistics) : statistics_(statistics) {}
  Update prepare(const Chunk& chunk) override;

 private:
  Statistics& statistics_;
};

// The signature of some heaps and then `values`, from the signature of the former: 0 for none.
std::uint32_t extend_signature(std::uint32_t signature, std::span<const Value> values);

// CRC-32's polynomial is primitive, so moving a signature on by this many values leaves it as it was.
inline constexpr Heap kSignatureCycle = (Heap{1} << 32) - 1;

// The signature of two ranges one after the other, in time logarithmic in the length of the second.
std::uint32_t join_signatures(std::uint32_t first, std::uint32_t second, Heap second_size);

// Eight lower-case hex digits.
std::string signature_text(std::uint32_t signature);
std::optional<std::uint32_t> parse_signature(const std::string& text);

}  // namespace grundy
