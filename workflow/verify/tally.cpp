#include "workflow/verify/tally.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <sstream>

#include <fmt/ranges.h>

#include "kernels/check/findings.h"
#include "kernels/check/sweeps.h"

namespace grundy {
namespace {

constexpr int kLeastHeapShift = 16;
constexpr int kMostHeapShift = 52;
constexpr int kValueShifts = 7;
constexpr Heap kShortestRow = Heap{1} << kLeastHeapShift;
constexpr std::size_t kMostTallied = RangeHistograms::kMaxBins << (kValueShifts - 1);

std::size_t place_of_scales(int heap_shift, int value_shift) {
  return (heap_shift - kLeastHeapShift) * kValueShifts + value_shift;
}

// The hash of a cell is the product of those of its row and its bin. Ledgers store sums of these, so it cannot change.
std::uint64_t odd_hash(std::uint64_t number) {
  for (int round = 0; round < 3; ++round) number = ((number ^ (number >> 29)) + 1) * 0x9e3779b97f4a7c15;
  return number | 1;
}
std::uint64_t row_hash(std::uint64_t row) { return odd_hash(2 * row); }
std::uint64_t bin_hash(std::uint64_t bin) { return odd_hash(2 * bin + 1); }

std::vector<Heap> powers_of_two_in(Range heaps) {
  std::vector<Heap> powers;
  for (int exponent = 0; exponent <= 62; ++exponent) {
    if (heaps.contains(Heap{1} << exponent)) powers.push_back(Heap{1} << exponent);
  }
  return powers;
}

}  // namespace

Tally::Tally(Heap first) : range_{{first, first}, 0}, cell_sums_(place_of_scales(kMostHeapShift + 1, 0)) {}

void Tally::append(std::span<const Value> values) {
  while (!values.empty()) {
    const Heap first = range_.heaps.end;
    const auto power = static_cast<Heap>(std::bit_ceil(static_cast<std::uint64_t>(first)));
    const Heap count = std::min({std::ssize(values), kShortestRow - first % kShortestRow, power + 1 - first});
    append_within_row(values.first(count));
    if (range_.heaps.end == power + 1) signatures_.push_back(range_.signature);
    values = values.subspan(count);
  }
}

void Tally::append_within_row(std::span<const Value> values) {
  const std::size_t largest = largest_value(values);
  if (largest >= kMostTallied) throw Refuted("the run has a value that is too large for its waypoints");
  values_.resize(std::max(values_.size(), largest + 1));
  const auto weighted_count = [&](int value_shift) {
    std::uint64_t sum = 0;
    for (std::size_t value = 0; value <= largest; ++value)
      sum += values_[value].total() * bin_hash(value >> value_shift);
    return sum;
  };
  std::array<std::uint64_t, kValueShifts> before{};
  for (int shift = 0; shift < kValueShifts; ++shift) before[shift] = weighted_count(shift);

  const Heap first = range_.heaps.end;
  for (Heap heap = first; const Value value : values) {
    Occurrences& where = values_[value];
    if (where.count[heap & 1]++ == 0) where.first[heap & 1] = heap;
    where.last[heap & 1] = heap;
    ++heap;
  }
  range_ = {{range_.heaps.first, first + std::ssize(values)}, checksum(range_.signature, values)};

  for (int value_shift = 0; value_shift < kValueShifts; ++value_shift) {
    const std::uint64_t added = weighted_count(value_shift) - before[value_shift];
    for (int heap_shift = kLeastHeapShift; heap_shift <= kMostHeapShift; ++heap_shift) {
      cell_sums_[place_of_scales(heap_shift, value_shift)] += row_hash(first >> heap_shift) * added;
    }
  }
}

void Tally::append(const Tally& next) {
  const Range later = next.range_.heaps;
  for (std::size_t place = 0; const Heap power : powers_of_two_in(later)) {
    signatures_.push_back(join_signatures(range_.signature, next.signatures_[place++], power + 1 - later.first));
  }
  range_ = join(range_, next.range_);
  std::ranges::transform(cell_sums_, next.cell_sums_, cell_sums_.begin(), std::plus());
  values_.resize(std::max(values_.size(), next.values_.size()));
  for (std::size_t value = 0; value < next.values_.size(); ++value) {
    Occurrences& where = values_[value];
    const Occurrences& more = next.values_[value];
    for (const int parity : {0, 1}) {
      if (where.count[parity] == 0) where.first[parity] = more.first[parity];
      if (more.count[parity] > 0) where.last[parity] = more.last[parity];
      where.count[parity] += more.count[parity];
    }
  }
}

bool Tally::gives(const Statistics& stated) const {
  const auto& [heap_shift, value_shift, rows] = stated.ranges;
  if (heap_shift < kLeastHeapShift || heap_shift > kMostHeapShift || value_shift >= kValueShifts) return false;
  std::uint64_t cell_sum = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t bin = 0; bin < rows[row].size(); ++bin) cell_sum += rows[row][bin] * row_hash(row) * bin_hash(bin);
  }
  return range_ == SignedRange{{0, stated.size}, stated.signature} && signatures_ == stated.signatures &&
         values_ == stated.values && cell_sum == cell_sums_[place_of_scales(heap_shift, value_shift)];
}

std::string Tally::text() const {
  std::string text = fmt::format("{} {}", fmt::join(cell_sums_, " "), fmt::join(signatures_, " "));
  for (const auto& [count, first, last] : values_) {
    fmt::format_to(std::back_inserter(text), " {} {} {}", fmt::join(count, " "), fmt::join(first, " "),
                   fmt::join(last, " "));
  }
  return text;
}

Tally Tally::parse(const SignedRange& range, const std::string& text) {
  Tally tally(range.heaps.first);
  tally.range_ = range;
  tally.signatures_.resize(powers_of_two_in(range.heaps).size());
  std::istringstream numbers(text);
  const auto read = [&](auto&... lists) { (std::ranges::for_each(lists, [&](auto& each) { numbers >> each; }), ...); };
  read(tally.cell_sums_, tally.signatures_);
  while (numbers.good()) {
    auto& [count, first, last] = tally.values_.emplace_back();
    read(count, first, last);
  }
  if (numbers.fail()) throw Error("the tally of a range is malformed");
  return tally;
}

}  // namespace grundy
