#include "kernels/period/repeats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "kernels/sequence/statistics.h"

namespace grundy {
namespace {

constexpr std::uint64_t kHashBase = 0x9e3779b97f4a7c15;

constexpr auto kPowers = [] {
  std::array<std::uint64_t, kGram + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * kHashBase;
  return powers;
}();

// The first spots mark the break in the pattern's own short period, and stay. The others give way to newer ones.
void remember(const Spot& spot, std::vector<Spot>& spots) {
  constexpr std::size_t kLasting = 2;
  constexpr std::size_t kMost = 8;
  if (spots.size() == kMost) spots.erase(spots.begin() + kLasting);
  spots.push_back(spot);
}

}  // namespace

GramIndex::GramIndex(std::span<const Value> values, Heap gram)
    : hashes_(values.size() - gram + 1), next_(hashes_.size()), heads_(std::bit_ceil(2 * hashes_.size()), -1) {
  hashes_[0] = hash(values.first(gram));
  for (std::size_t offset = 1; offset < hashes_.size(); ++offset) {
    const std::uint64_t kept = hashes_[offset - 1] - values[offset - 1] * kPowers[gram];
    hashes_[offset] = (kept + values[offset + gram - 1]) * kHashBase;
  }
  for (auto offset = static_cast<std::int32_t>(hashes_.size()) - 1; offset >= 0; --offset) {
    std::int32_t& head = heads_[bucket(hashes_[offset])];
    next_[offset] = head;
    head = offset;
  }
}

std::uint64_t GramIndex::hash(std::span<const Value> gram) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < gram.size(); ++i) sum += gram[i] * kPowers[gram.size() - i];
  return sum;
}

std::size_t GramIndex::bucket(std::uint64_t hashed) const { return (hashed >> 32) & (heads_.size() - 1); }

std::vector<Heap> GramIndex::offsets(std::uint64_t wanted) const {
  std::vector<Heap> found;
  for (std::int32_t offset = heads_[bucket(wanted)]; offset >= 0; offset = next_[offset]) {
    if (hashes_[offset] == wanted) found.push_back(offset);
  }
  return found;
}

Spot spot_at(ValueSource& values, Heap end, Heap depth) { return {depth, value_at(values, end - depth)}; }

void keep_matching(ValueSource& values, const Spot& spot, std::vector<Heap>& ends) {
  if (ends.empty()) return;
  const Heap lowest = ends.back();
  std::vector<Value> found(ends.front() - lowest + 1);
  values.read(lowest - spot.depth, found);
  std::erase_if(ends, [&](Heap end) { return found[end - lowest] != spot.value; });
}

Heap match_length(ValueSource& values, Heap end, Heap shift, Heap limit, Heap first_read) {
  std::vector<Value> earlier;
  std::vector<Value> later;
  Heap matched = 0;
  for (Heap step = first_read; matched < limit; step = std::min(2 * step, kLongestRead)) {
    const Heap count = std::min(step, limit - matched);
    earlier.resize(count);
    later.resize(count);
    values.read(end - matched - count - shift, earlier);
    values.read(end - matched - count, later);
    if (earlier != later) {
      return matched + (std::mismatch(later.rbegin(), later.rend(), earlier.rbegin()).first - later.rbegin());
    }
    matched += count;
  }
  return matched;
}

std::optional<Heap> smallest_shift(ValueSource& values, Heap end, Heap length, Heap max_shift) {
  if (max_shift < 1) return std::nullopt;
  const Heap gram = std::min(kGram, (length + 1) / 2);
  const Heap stride = std::min(length - gram + 1, static_cast<Heap>(3 * std::sqrt(static_cast<double>(max_shift))));
  std::vector<Value> buffer(stride + gram - 1);
  const Heap indexed_from = end - std::ssize(buffer);
  values.read(indexed_from, buffer);
  const GramIndex index(buffer, gram);
  buffer.resize(gram);

  std::vector<Spot> spots;
  for (Heap least = 1; least <= max_shift;) {
    values.read(indexed_from - least, buffer);
    std::vector<Heap> ends = index.offsets(GramIndex::hash(buffer));
    for (Heap& place : ends) place = end - least - place;
    while (!ends.empty() && ends.back() < end - max_shift) ends.pop_back();
    for (const Spot& spot : spots) keep_matching(values, spot, ends);
    if (ends.empty()) {
      least += stride;
      continue;
    }
    const Heap shift = end - ends.front();
    const Heap matched = match_length(values, end, shift, length);
    if (matched == length) return shift;
    remember(spot_at(values, end, matched + 1), spots);
    if (matched + 1 + shift <= length) remember(spot_at(values, end, matched + 1 + shift), spots);
    // By Fine and Wilf's theorem, every larger shift up to `matched` fails at the same heap.
    least = std::max(shift, matched) + 1;
  }
  return std::nullopt;
}

std::uint32_t signature_of(ValueSource& values, Range heaps) { return signatures_of(values, {&heaps, 1}).front(); }

std::vector<std::uint32_t> signatures_of(ValueSource& values, std::span<const Range> ranges) {
  std::vector<Range> ascending(ranges.begin(), ranges.end());
  std::ranges::sort(ascending, {}, &Range::first);
  std::vector<std::uint32_t> signatures(ranges.size());
  std::vector<Value> buffer;
  Heap next = 0;
  for (const Range& range : ascending) {
    for (next = std::max(next, range.first); next < range.end; next += std::ssize(buffer)) {
      buffer.resize(std::min(kBlockHeaps, range.end - next));
      values.read(next, buffer);
      for (std::size_t i = 0; i < ranges.size(); ++i) {
        const Heap from = std::max(ranges[i].first, next);
        const Heap to = std::min(ranges[i].end, next + std::ssize(buffer));
        if (from >= to) continue;
        signatures[i] = extend_signature(signatures[i], std::span(buffer).subspan(from - next, to - from));
      }
    }
  }
  return signatures;
}

}  // namespace grundy
