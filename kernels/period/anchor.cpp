#include "kernels/period/anchor.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "grundy/errors.h"

namespace grundy {
namespace {

constexpr int kBitsPerWord = 63;
constexpr std::int64_t kMaxValue = std::numeric_limits<Value>::max();

std::vector<Value> read_probe(ValueSource& values, Heap heap) {
  std::vector<Value> probe(Anchor::kProbe);
  values.read(heap, probe);
  return probe;
}

// A false match then costs at most twice its own length.
std::vector<Range> pieces_before(Heap end, Heap depth) {
  std::vector<Range> pieces;
  for (Heap done = 0; done < depth; done += pieces.back().size()) {
    pieces.push_back({end - done - std::min(done + kGram, depth - done), end - done});
  }
  return pieces;
}

// The depth of the value that breaks a short period just before `end`, if there is such a period.
std::optional<Heap> break_in_window(ValueSource& values, Heap end, Heap depth) {
  const Heap length = std::min<Heap>(1024, (depth + 1) / 2);
  const auto period = smallest_shift(values, end, length, std::min(Anchor::kStride, depth - length));
  if (!period) return std::nullopt;
  return std::min(depth, match_length(values, end, *period, depth - *period) + *period + 1);
}

// The depth of the first value before `end` to differ from the probe's commonest short period, carried back; else 1.
Heap break_from_probe(ValueSource& values, Heap end, Heap depth, std::span<const Value> probe, const GramIndex& index) {
  std::vector<Heap> commonest;
  for (Heap offset = 0; offset < Anchor::kStride; offset += Anchor::kStride / 16) {
    std::vector<Heap> offsets = index.offsets(GramIndex::hash(probe.subspan(offset, kGram)));
    if (offsets.size() > commonest.size()) commonest = std::move(offsets);
  }
  if (commonest.size() < 2) return 1;
  Heap start = commonest[0];
  Heap period = Anchor::kStride;
  for (std::size_t i = 1; i < commonest.size(); ++i) {
    if (commonest[i] - commonest[i - 1] >= period) continue;
    start = commonest[i - 1];
    period = commonest[i] - start;
  }
  std::vector<Value> before(std::min(depth, Anchor::kStride));
  values.read(end - std::ssize(before), before);
  for (Heap back = 1; back <= std::ssize(before); ++back) {
    if (before[before.size() - back] != probe[start + period - 1 - (start + back - 1) % period]) return back;
  }
  return 1;
}

}  // namespace

std::int64_t take_word(std::span<const std::int64_t>& words, std::int64_t least, std::int64_t most) {
  if (words.empty() || words[0] < least || words[0] > most) throw Error("the saved period search is malformed");
  const std::int64_t word = words[0];
  words = words.subspan(1);
  return word;
}

Anchor::Anchor(Heap heap, Heap depth, std::vector<Value> probe)
    : heap_(heap), depth_(depth), probe_(std::move(probe)), index_(probe_, kGram) {}

Anchor::Anchor(ValueSource& values, Heap heap, Heap depth) : Anchor(heap, depth, read_probe(values, heap)) {
  const std::optional<Heap> broken_at = break_in_window(values, heap, depth);
  spot_ = spot_at(values, heap, broken_at ? *broken_at : break_from_probe(values, heap, depth, probe_, index_));
  signatures_ = signatures_of(values, pieces_before(heap, depth));
}

void Anchor::look_at(ValueSource& values, Heap sample, std::uint64_t hash) {
  if (shift_ > 0) return;
  std::vector<Heap> ends = index_.offsets(hash);
  for (Heap& place : ends) place = sample - place;
  while (!ends.empty() && ends.back() <= heap_) ends.pop_back();
  keep_matching(values, spot_, ends);
  const auto found = std::find_if(ends.rbegin(), ends.rend(), [&](Heap end) { return window_ends_at(values, end); });
  if (found != ends.rend()) shift_ = *found - heap_;
}

bool Anchor::window_ends_at(ValueSource& values, Heap end) const {
  return std::ranges::equal(pieces_before(end, depth_), signatures_, {},
                            [&](const Range& piece) { return signature_of(values, piece); });
}

void Anchor::save(std::vector<std::int64_t>& words) const {
  const int width = static_cast<int>(std::bit_width(std::ranges::max(probe_) | 1));
  words.insert(words.end(), {heap_, depth_, width});
  for (std::size_t i = 0; i < probe_.size(); ++i) {
    const std::size_t lane = i % (kBitsPerWord / width);
    if (lane == 0) words.push_back(0);
    words.back() |= std::int64_t{probe_[i]} << (lane * width);
  }
  words.insert(words.end(), {shift_, spot_.depth, spot_.value});
  words.insert(words.end(), signatures_.begin(), signatures_.end());
}

Anchor Anchor::load(std::span<const std::int64_t>& words) {
  const Heap heap = take_word(words, 1, kMaxHeap / 8);
  const Heap depth = take_word(words, 1, heap);
  const std::int64_t width = take_word(words, 1, std::numeric_limits<Value>::digits);
  std::vector<Value> probe(kProbe);
  std::int64_t word = 0;
  for (std::size_t i = 0; i < probe.size(); ++i, word >>= width) {
    if (i % (kBitsPerWord / width) == 0) word = take_word(words, 0, std::numeric_limits<std::int64_t>::max());
    probe[i] = static_cast<Value>(word & ((std::int64_t{1} << width) - 1));
  }
  Anchor anchor(heap, depth, std::move(probe));
  anchor.shift_ = take_word(words, 0, kMaxHeap);
  anchor.spot_.depth = take_word(words, 1, depth);
  anchor.spot_.value = static_cast<Value>(take_word(words, 0, kMaxValue));
  anchor.signatures_.resize(pieces_before(heap, depth).size());
  for (std::uint32_t& signature : anchor.signatures_) signature = static_cast<Value>(take_word(words, 0, kMaxValue));
  return anchor;
}

}  // namespace grundy
