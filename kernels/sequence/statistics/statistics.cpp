#include "kernels/sequence/statistics/statistics.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

#include <fmt/format.h>
#include <libdeflate.h>
#include <zlib.h>

#include "kernels/rules/octal_rules.h"

namespace grundy {
namespace {

static_assert(std::endian::native == std::endian::little, "signatures and stored values are little-endian");

// One value in one chunk.
struct Tally {
  Value value;
  Occurrences where;  // `first` is left out where an earlier batch has it
};

// A counter has a value's count in its high half, and the place of its last occurrence in its low half. So a heap costs
// one load and one store.
constexpr int kPlaceBits = 32;
constexpr std::uint64_t kPlace = (std::uint64_t{1} << kPlaceBits) - 1;
constexpr std::size_t kLanes = 4;  // counters for each value, so that a run of one value does not wait on one counter

std::pair<Value, Value> bounds(std::span<const Value> values) {
  Value bits = 0;
#pragma GCC unroll 8
  for (const Value value : values) bits |= value;
  if (bits < 2048) return {0, bits};
  const auto [least, most] = std::ranges::minmax(values);
  return {least, most};
}

void mark(std::uint64_t& counter, std::size_t place) { counter = (counter | kPlace) + 1 + place; }

void mark_singly(std::span<const Value> values, std::size_t least, std::span<std::uint64_t> counters) {
  std::size_t place = 0;
  for (; place + kLanes <= values.size(); place += kLanes) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      mark(counters[(values[place + lane] - least) * kLanes + lane], place + lane);
    }
  }
  for (; place < values.size(); ++place) mark(counters[(values[place] - least) * kLanes + place % kLanes], place);
}

// Values below this are counted two neighbours at a time, since a table of their pairs fits L1. Games with such small
// values are the fastest, so the counting matters most there.
constexpr Value kPairedValues = 64;

void mark_in_pairs(std::span<const Value> values, std::span<std::uint64_t> counters) {
  const std::size_t bound = counters.size() / kLanes;
  std::vector<std::uint64_t> pairs(bound * kPairedValues);
#pragma GCC unroll 4
  for (std::size_t place = 0; place < values.size(); place += 2) {
    mark(pairs[values[place] * kPairedValues + values[place + 1]], place);
  }
  const auto merge = [](std::uint64_t& counter, std::uint64_t other) {
    counter = (counter & ~kPlace) + (other & ~kPlace) + std::max(counter & kPlace, other & kPlace);
  };
  for (std::size_t left = 0; left < bound; ++left) {
    for (std::size_t right = 0; right < bound; ++right) {
      const std::uint64_t pair = pairs[left * kPairedValues + right];
      merge(counters[left * kLanes], pair);
      merge(counters[right * kLanes + 1], pair + (pair != 0 ? 1 : 0));
    }
  }
}

std::vector<Tally> survey(const Chunk& chunk, const std::vector<Occurrences>& known) {
  const std::span<const Value> values = chunk.values;
  const auto [least, most] = bounds(values);
  std::vector<std::uint64_t> counters((std::size_t{most} - least + 1) * kLanes);
  if (most < kPairedValues && std::ssize(values) == kChunkHeaps) {
    mark_in_pairs(values, counters);
  } else {
    mark_singly(values, least, counters);
  }

  std::vector<Tally> found;
  bool any_new = false;
  for (std::size_t value = least; value <= most; ++value) {
    Occurrences where;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::uint64_t counter = counters[(value - least) * kLanes + lane];
      if (counter == 0) continue;
      const Heap last = chunk.first + static_cast<Heap>(counter & kPlace);
      where.count[last & 1] += counter >> kPlaceBits;
      where.last[last & 1] = std::max(where.last[last & 1], last);
      any_new |= value >= known.size() || known[value].count[last & 1] == 0;
    }
    if (where.total() > 0) found.push_back({static_cast<Value>(value), where});
  }
  if (!any_new) return found;

  for (Heap heap = chunk.first + std::ssize(values) - 1; heap >= chunk.first; --heap) {
    counters[(values[heap - chunk.first] - least) * kLanes + (heap & 1)] = heap;
  }
  for (auto& [value, where] : found) {
    for (const int parity : {0, 1}) {
      if (where.count[parity] > 0) where.first[parity] = static_cast<Heap>(counters[(value - least) * kLanes + parity]);
    }
  }
  return found;
}

void add_to_bin(std::vector<std::uint64_t>& row, std::size_t bin, std::uint64_t count) {
  if (row.size() <= bin) row.resize(bin + 1);
  row[bin] += count;
}

void halve(RangeHistograms& ranges, int heap_shift, int value_shift) {
  std::vector<std::vector<std::uint64_t>> rows((ranges.rows.size() + heap_shift) >> heap_shift);
  for (std::size_t row = 0; row < ranges.rows.size(); ++row) {
    for (std::size_t bin = ranges.rows[row].size(); bin-- > 0;) {
      add_to_bin(rows[row >> heap_shift], bin >> value_shift, ranges.rows[row][bin]);
    }
  }
  ranges = {ranges.heap_shift + heap_shift, ranges.value_shift + value_shift, std::move(rows)};
}

void take_in(Statistics& statistics, Heap first, const std::vector<Tally>& found) {
  const std::size_t most = found.back().value;
  if (statistics.values.size() <= most) statistics.values.resize(most + 1);

  RangeHistograms& ranges = statistics.ranges;
  while (std::cmp_greater_equal(first >> ranges.heap_shift, RangeHistograms::kMaxRows)) {
    halve(ranges, 1, 0);
    std::erase_if(statistics.row_signatures, [&](const auto& row) { return !ranges.ends_row(row.first); });
  }
  while (most >> ranges.value_shift >= RangeHistograms::kMaxBins) halve(ranges, 0, 1);
  ranges.rows.resize((first >> ranges.heap_shift) + 1);
  add_to_bin(ranges.rows.back(), most >> ranges.value_shift, 0);

  for (const auto& [value, where] : found) {
    ranges.rows.back()[value >> ranges.value_shift] += where.total();
    Occurrences& all = statistics.values[value];
    for (const int parity : {0, 1}) {
      if (all.count[parity] == 0) all.first[parity] = where.first[parity];
      all.count[parity] += where.count[parity];
      all.last[parity] = std::max(all.last[parity], where.last[parity]);
    }
  }
}

// The signature of a stretch of a chunk. A stretch ends at each power of two.
struct Stretch {
  Heap size;
  std::uint32_t signature;
};

std::vector<Stretch> sign(const Chunk& chunk) {
  std::vector<Stretch> stretches;
  for (Heap done = 0; done < std::ssize(chunk.values); done += stretches.back().size) {
    const auto power = static_cast<Heap>(std::bit_ceil(static_cast<std::uint64_t>(chunk.first + done)));
    const Heap size = std::min(power + 1 - chunk.first, std::ssize(chunk.values)) - done;
    stretches.push_back({size, extend_signature(0, chunk.values.subspan(done, size))});
  }
  return stretches;
}

}  // namespace

std::uint32_t extend_signature(std::uint32_t signature, std::span<const Value> values) {
  return values.empty() ? signature : libdeflate_crc32(signature, values.data(), values.size_bytes());
}

std::uint32_t join_signatures(std::uint32_t first, std::uint32_t second, Heap second_size) {
  return crc32_combine(first, second, second_size % kSignatureCycle * Heap{sizeof(Value)});
}

std::string signature_text(std::uint32_t signature) { return fmt::format("{:08x}", signature); }

std::optional<std::uint32_t> parse_signature(const std::string& text) {
  std::uint32_t signature = 0;
  std::from_chars(text.data(), text.data() + text.size(), signature, 16);
  return text == signature_text(signature) ? std::optional(signature) : std::nullopt;
}

Heap Occurrences::first_heap() const {
  return count[0] > 0 && count[1] > 0 ? std::min(first[0], first[1]) : std::max(first[0], first[1]);
}

Heap Occurrences::last_heap() const { return std::max(last[0], last[1]); }

std::map<Heap, std::uint32_t> Statistics::known_signatures() const {
  std::map<Heap, std::uint32_t> known = row_signatures;
  for (std::size_t k = 0; k < signatures.size(); ++k) known[(Heap{1} << k) + 1] = signatures[k];
  known[0] = 0;
  known[size] = signature;
  return known;
}

std::optional<RareHeaps> Statistics::rare(const Game& game) const {
  std::vector<CountByParity> counts(values.size());
  std::ranges::transform(values, counts.begin(), &Occurrences::count);
  const std::optional<OctalRules> rules = as_octal(game);
  const MaskChoice best = best_mask(counts, rules ? allowed_phase(*rules) : std::nullopt);
  if (std::cmp_greater(best.rare_count, size / 4)) return std::nullopt;

  RareHeaps heaps{best.mask, best.rare_count};
  for (std::size_t value = 0; value < values.size(); ++value) {
    for (const Heap last : values[value].last) {
      if (last > heaps.last && !best.mask.is_common(last, value)) heaps.last = last;
    }
  }
  return heaps;
}

void Statistics::append(std::span<const Value> next) {
  while (!next.empty()) {
    const Heap count = std::min(std::ssize(next), kChunkHeaps - size % kChunkHeaps);
    StatisticsSink(*this).prepare({size, next.first(count)})();
    next = next.subspan(count);
  }
}

Sink::Update StatisticsSink::prepare(const Chunk& chunk) {
  if (chunk.values.empty()) return {};
  return [&all = statistics_, found = survey(chunk, statistics_.values), stretches = sign(chunk)] {
    take_in(all, all.size, found);
    for (const Stretch& stretch : stretches) {
      all.signature = join_signatures(all.signature, stretch.signature, stretch.size);
      all.size += stretch.size;
      if (std::has_single_bit(static_cast<std::uint64_t>(all.size - 1))) all.signatures.push_back(all.signature);
    }
    if (all.ranges.ends_row(all.size)) all.row_signatures[all.size] = all.signature;
  };
}

}  // namespace grundy
