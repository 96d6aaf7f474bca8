#include "kernels/mex/witness/pivot_sieve.h"

#include "kernels/mex/cost_model.h"
#include "kernels/mex/space/sparse_space.h"
#include "kernels/mex/space/split_search.h"

namespace grundy {

Heap PivotSieve::sample_for(Heap size) { return std::clamp<Heap>(size / 4, kTileHeaps, Heap{1} << 19); }

PivotSieve::PivotSieve(const OctalRules& rules, const Mask& mask, HistoryView history, Heap size, Heap visible,
                       Heap sample, int threads)
    : rules_(rules), dense_(mask), chosen_at_(size), sample_(sample) {
  pivots_ = choose_pivots(rules, dense_, history, size, visible, sample, threads);
  stride_ = BitRows::stride_for(pivots_.depth + kLongestSection);
  for (Value option = 0; option < pivots_.by_option.size(); ++option)
    offsets_.push_back(pivots_.offsets(option, stride_));

  byte_depth_ = std::min<Heap>(visible, 32768) / kByteSplits * kByteSplits;
  for (Heap part = byte_depth_; part >= 1; --part) reversed_prefix_.push_back(static_cast<std::uint8_t>(history[part]));
}

void PivotSieve::note_batch(HistoryView history, Range batch, Heap searches) {
  const Heap heaps = batch.size();
  if (heaps == 0) return;
  searches_ += searches;
  needless_.note(heaps, searches);

  // If the values have narrowed since the pivots were chosen, searches stay few, but about half the pivots are wasted.
  constexpr Heap kSample = Heap{1} << 14;
  if (heaps >= kSample && 3 * spread_of(dense_, {history.at(batch.end - kSample), kSample}) <= 2 * pivots_.spread) {
    needless_.count += static_cast<double>(heaps) * pivot_count() / 2 / cost::kHeapsPerSearchSaved;
  }
}

Heap PivotSieve::pivot_count() const {
  Heap count = 0;
  for (const std::vector<std::int32_t>& offsets : offsets_) count += std::ssize(offsets);
  return count;
}

bool PivotSieve::stale(Heap size) const {
  const Heap price = price_of_pivots(pivots_.cycles);
  const bool sample_too_small = sample_for(size) >= 2 * sample_ && searches_ > 4 * price;
  return sample_too_small || needless_.count > price || size >= chosen_at_ + 512 * sample_for(size);
}

// `heap_byte` points at the open heap among the low bytes.
bool PivotSieve::has_shallow_witness(HistoryView history, Open open, const std::uint8_t* heap_byte) const {
  bool unsplit = false;
  for_each_unsplit_option(rules_, history, open.heap, [&](ShortValue reached) { unsplit |= reached == open.option; });
  if (unsplit) return true;
  const Heap stretch = rules_.leave_two.size() == 1 ? byte_depth_ : 16 * kByteSplits;
  for (Heap done = 0; done < byte_depth_; done += stretch) {
    const Heap end = std::min(done + stretch, byte_depth_);
    for (const Heap removed : rules_.leave_two) {
      for (Heap from = done; from < end;) {
        const Heap part = from + 1 +
                          find_byte_split(&reversed_prefix_[byte_depth_ - 1 - from], heap_byte - removed - 1 - from,
                                          end - from, static_cast<std::uint8_t>(open.option));
        if (part > end) break;
        if (Value(history[part] ^ history[open.heap - removed - part]) == open.option) return true;
        from = round_up(part, kByteSplits);  // only the low bytes matched
      }
    }
  }
  return false;
}

void PivotSieve::list_open(const WitnessPlanes& section, Heap tile, Value largest, std::vector<Open>& list) const {
  list.clear();
  for (Value index = 0; index < section.option_count(dense_); ++index) {
    const ValuePair option = section.rare_pair(dense_, index);
    if (std::min(option[0], option[1]) >= largest) continue;
    if (index == 0 && rules_.leave_none_from && tile >= *rules_.leave_none_from) continue;  // taking all gives 0
    std::span<const std::int32_t> offsets;
    if (index < offsets_.size()) offsets = offsets_[index];
    std::uint64_t open[kTileHeaps / 64];
    if (!find_unwitnessed(section.slices, tile - section.first, option, section.planes, offsets,
                          cost::kSearchesBeforePivots, open))
      continue;
    std::uint64_t words = 0;
    for (int word = 0; word < kTileHeaps / 64; ++word) words |= std::uint64_t{open[word] != 0} << word;
    for (; words != 0; words &= words - 1) {
      const int word = std::countr_zero(words);
      for (std::uint64_t bits = open[word]; bits != 0; bits &= bits - 1) {
        const int bit = std::countr_zero(bits);
        list.push_back({tile + word * 64 + bit, option[bit & 1]});
      }
    }
  }
}

void PivotSieve::sift(HistoryView history, Range section, Leftovers& leftovers) const {
  thread_local WitnessPlanes planes;
  thread_local std::vector<std::uint8_t> low_bytes;
  thread_local std::vector<Open> list;
  planes.load(history, dense_, pivots_, section.first, section.end, stride_);
  const Heap first_byte = section.first - byte_depth_ - rules_.last_digit;
  low_bytes.resize(section.end - first_byte);
  copy_low_bytes(history.at(first_byte), section.end - first_byte, low_bytes.data());

  for (Heap tile = section.first; tile < section.end; tile += kTileHeaps) {
    const Heap end = std::min(tile + kTileHeaps, section.end);
    const Value largest = largest_of(history.at(tile), end - tile);
    list_open(planes, tile, largest, list);
    leftovers.found.searches += std::ssize(list);
    leftovers.found.search_cycles += static_cast<double>(cost::kShallowSearch * std::ssize(list));
    for (const Open open : list) {
      if (has_shallow_witness(history, open, &low_bytes[open.heap - first_byte])) continue;
      leftovers.add(open.heap, open.option);
      leftovers.found.search_cycles +=
          cost::kShallowSplit * static_cast<double>(byte_depth_ * std::ssize(rules_.leave_two));
    }
    if (!leftovers.settle(end)) return;
  }
}

}  // namespace grundy
