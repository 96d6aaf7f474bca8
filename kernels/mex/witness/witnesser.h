// Proves proposals, by finding a move to every rare value below each.
// Pivots witness most of them on bit planes; each that is left over gets a search of its own.
// Memory: for each thread, the planes and low bytes of one section.
#pragma once

#include <atomic>
#include <limits>

#include "kernels/mex/witness/pivots.h"

namespace grundy {

// Searches the splits of `heap` whose smaller part is from..to-1, as far as the history shows them.
// The smaller part of one that gives `option`, or nothing.
std::optional<Heap> find_witness(const OctalRules& rules, HistoryView history, Heap heap, Value option, Heap from,
                                 Heap to);

bool has_unsplit_option(const OctalRules& rules, HistoryView history, Heap heap, Value option);

class Witnesser {
 public:
  static constexpr Heap kLongestSection = Heap{1} << 16;

  struct Result {
    Heap proved_end = 0;   // every heap of the section before this one has all its witnesses
    Heap deepest = 0;      // no witness has a larger smaller part
    Heap searches = 0;     // for what the pivots left open
    Heap deep_splits = 0;  // tried by the searches that went past the low bytes
    Value largest = 0;     // of the values up to proved_end
  };

  // How many heaps to choose pivots by, when `size` are known. It costs about as much as proposing them.
  static Heap sample_for(Heap size);

  // How many heaps of a batch to witness at a time.
  static Heap section_for(Heap batch, int threads, Heap between_rare_heaps);

  // For the heaps from `size` on; see choose_pivots. `rules` must outlive this.
  Witnesser(const OctalRules& rules, const Mask& mask, HistoryView history, Heap size, Heap visible, Heap sample,
            int threads);

  // Takes note of a batch and its searches. Sequences drift, and pivots that once served may cease to.
  void note_batch(std::span<const ShortValue> values, Heap searches);

  // Whether, at this size, new pivots would repay the time that choosing them takes.
  bool stale(Heap size) const;

  // None while the history is short.
  Heap pivot_count() const;

  // What choosing them cost, by the model.
  Heap choice_cycles() const { return pivots_.cycles; }

  // How far the history must go, from either end.
  Heap depth() const { return std::max(pivots_.depth, byte_depth_) + rules_.last_digit + 1; }

  // Checks the proposals from..to-1, which count only if all before them are right. Any number of threads may call
  // it at once. It spends no long search on a heap from `wrong_from` on.
  Result witness(HistoryView history, Heap from, Heap to, const std::atomic<Heap>& wrong_from) const;

 private:
  struct Leftover {
    Heap heap;
    Value option;
  };

  bool has_shallow_witness(HistoryView history, Leftover leftover, const std::uint8_t* heap_byte) const;

  const OctalRules& rules_;
  DenseIndex dense_;
  Pivots pivots_;
  std::ptrdiff_t stride_;
  std::vector<std::vector<std::int32_t>> offsets_;  // by option
  Heap chosen_at_;
  Heap searches_ = 0;
  double best_search_rate_ = std::numeric_limits<double>::infinity();
  double needless_searches_ = 0;  // above the best rate seen; wasted pivots count as searches too
  Heap byte_depth_;
  AlignedVector<std::uint8_t> reversed_prefix_;  // low bytes, with heap 1 last
};

}  // namespace grundy
