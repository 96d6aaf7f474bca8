#include "kernels/mex/witness/witnesser.h"

#include "kernels/mex/cost_model.h"
#include "kernels/mex/space/sparse_space.h"
#include "kernels/mex/space/split_search.h"

namespace grundy {

std::optional<Heap> find_witness(const OctalRules& rules, HistoryView history, Heap heap, Value option, Heap from,
                                 Heap to) {
  // The digits take turns, in growing stretches, so that the witness is nearly the shallowest.
  for (to = std::min(to, std::min(heap / 2, history.depth(heap)) + 1); from < to;) {
    const Heap next = std::min(to, 2 * from + 1024);
    for (const Heap removed : rules.leave_two) {
      const Heap rest = heap - removed;
      const Heap count = std::min({next - 1, last_part(rules, rest), history.depth(rest)}) + 1 - from;
      if (count <= 0) continue;
      assert(history.shows(from, from + count) && history.shows(rest - from - count + 1, rest));
      const Heap found = find_split(history.at(from), history.at(rest - from), count, static_cast<ShortValue>(option));
      if (found < count) return from + found;
    }
    from = next;
  }
  return std::nullopt;
}

bool has_unsplit_option(const OctalRules& rules, HistoryView history, Heap heap, Value option) {
  bool found = false;
  for_each_unsplit_option(rules, history, heap, [&](ShortValue reached) { found |= reached == option; });
  return found;
}

Heap Witnesser::sample_for(Heap size) { return std::clamp<Heap>(size / 4, kTileHeaps, Heap{1} << 19); }

// Long sections are cheaper. Short ones waste less at a rare heap, and let the threads finish together.
Heap Witnesser::section_for(Heap batch, int threads, Heap between_rare_heaps) {
  const Heap share = threads == 1 ? batch : std::max(batch / (16 * threads), 3 * kTileHeaps);
  return std::min({round_up(between_rare_heaps / 4 + 1, kLineHeaps), round_up(share, kTileHeaps), kLongestSection});
}

Witnesser::Witnesser(const OctalRules& rules, const Mask& mask, HistoryView history, Heap size, Heap visible,
                     Heap sample, int threads)
    : rules_(rules), dense_(mask), chosen_at_(size) {
  visible = std::max<Heap>(std::min(visible, size / 3) - rules.last_digit - 1, 0);
  pivots_ = choose_pivots(rules, dense_, history, size, visible, sample, threads);
  stride_ = BitRows::stride_for(pivots_.depth + kLongestSection);
  for (Value option = 0; option < pivots_.by_option.size(); ++option)
    offsets_.push_back(pivots_.offsets(option, stride_));

  byte_depth_ = std::min<Heap>(visible, 32768) / kByteSplits * kByteSplits;
  for (Heap part = byte_depth_; part >= 1; --part) reversed_prefix_.push_back(static_cast<std::uint8_t>(history[part]));
}

void Witnesser::note_batch(std::span<const ShortValue> values, Heap searches) {
  const Heap heaps = std::ssize(values);
  if (heaps == 0) return;
  searches_ += searches;
  best_search_rate_ = std::min(best_search_rate_, static_cast<double>(searches) / heaps);
  needless_searches_ += searches - best_search_rate_ * heaps;

  // If the values have narrowed since the pivots were chosen, searches stay few, but about half the pivots are wasted.
  constexpr Heap kSample = Heap{1} << 14;
  if (heaps >= kSample && 3 * spread_of(dense_, values.last(kSample)) <= 2 * pivots_.spread) {
    needless_searches_ += static_cast<double>(heaps) * pivot_count() / 2 / cost::kHeapsPerSearchSaved;
  }
}

Heap Witnesser::pivot_count() const {
  Heap count = 0;
  for (const std::vector<std::int32_t>& offsets : offsets_) count += std::ssize(offsets);
  return count;
}

bool Witnesser::stale(Heap size) const {
  const Heap price = pivots_.cycles / cost::kShallowSearch + cost::kSearchesWorthNewPivots;  // in searches
  const bool sample_too_small = sample_for(size) >= 2 * sample_for(chosen_at_) && searches_ > 4 * price;
  return sample_too_small || needless_searches_ > price || size >= chosen_at_ + 512 * sample_for(size);
}

// `heap_byte` points at the leftover's heap among the low bytes.
bool Witnesser::has_shallow_witness(HistoryView history, Leftover leftover, const std::uint8_t* heap_byte) const {
  if (has_unsplit_option(rules_, history, leftover.heap, leftover.option)) return true;
  const Heap stretch = rules_.leave_two.size() == 1 ? byte_depth_ : 16 * kByteSplits;
  for (Heap done = 0; done < byte_depth_; done += stretch) {
    const Heap end = std::min(done + stretch, byte_depth_);
    for (const Heap removed : rules_.leave_two) {
      for (Heap from = done; from < end;) {
        const Heap part = from + 1 +
                          find_byte_split(&reversed_prefix_[byte_depth_ - 1 - from], heap_byte - removed - 1 - from,
                                          end - from, static_cast<std::uint8_t>(leftover.option));
        if (part > end) break;
        if (Value(history[part] ^ history[leftover.heap - removed - part]) == leftover.option) return true;
        from = round_up(part, kByteSplits);  // only the low bytes matched
      }
    }
  }
  return false;
}

Witnesser::Result Witnesser::witness(HistoryView history, Heap from, Heap to,
                                     const std::atomic<Heap>& wrong_from) const {
  assert(to - from <= kLongestSection && history.shows(0, byte_depth_ + 1) && history.shows(from - depth() + 1, to));
  assert(2 * std::max(pivots_.depth, byte_depth_) < from);  // or a part could be the larger, or equal to the other
  thread_local WitnessPlanes section;
  thread_local std::vector<std::uint8_t> low_bytes;
  thread_local std::vector<Leftover> leftovers;
  section.load(history, dense_, pivots_, from, to, stride_);
  const Heap first_byte = from - byte_depth_ - rules_.last_digit;
  low_bytes.resize(to - first_byte);
  copy_low_bytes(history.at(first_byte), to - first_byte, low_bytes.data());

  Result result{to, std::max(pivots_.depth, byte_depth_)};
  for (Heap tile = from; tile < result.proved_end; tile += kTileHeaps) {
    leftovers.clear();
    const Value largest = largest_of(history.at(tile), std::min(kTileHeaps, to - tile));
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
          leftovers.push_back({tile + word * 64 + bit, option[bit & 1]});
        }
      }
    }
    result.searches += std::ssize(leftovers);
    std::erase_if(leftovers, [&](Leftover leftover) {
      return has_shallow_witness(history, leftover, &low_bytes[leftover.heap - first_byte]);
    });

    // In order of heaps: after the first that fails, the proposals mean nothing.
    std::ranges::sort(leftovers, {}, &Leftover::heap);
    for (const auto [heap, option] : leftovers) {
      const bool hopeless = heap >= wrong_from.load(std::memory_order_relaxed);
      const std::optional<Heap> part = hopeless ? std::nullopt : find_witness(rules_, history, heap, option, 1, heap);
      if (!part) {
        result.proved_end = heap;
        break;
      }
      result.deepest = std::max(result.deepest, *part);
      result.deep_splits += *part * std::ssize(rules_.leave_two);
    }
    const Heap proved = std::min(kTileHeaps, result.proved_end - tile);
    result.largest =
        std::max<Value>(result.largest, proved == kTileHeaps ? largest : largest_of(history.at(tile), proved));
  }
  return result;
}

}  // namespace grundy
