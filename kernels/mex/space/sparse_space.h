// The sparse-space method, in scalar code. A common option needs exactly one rare part, so the rare heaps alone give a
// proposal; the splits are then tried only until every smaller value has a witness.
// Time: one step for each rare heap and splitting digit, and the depth of the witnesses.
#pragma once

#include <vector>

#include "kernels/mex/space/history_view.h"
#include "kernels/mex/space/mask.h"
#include "kernels/support/loaded_shorts.h"

namespace grundy {

// The rare heaps from 1 on, ascending. Heap 0 is never a part.
struct RareList {
  Mask mask;
  std::vector<Heap> heaps;
  std::vector<ShortValue> values;

  // The rare heaps from this one on are late. No kernel builds a table that reaches back so far. Each reads the other
  // parts of their splits through HistoryView::far, so the window need not hold them.
  Heap late_from = kMaxHeap;

  Heap count() const { return std::ssize(heaps); }
  Heap count_below(Heap heap) const {
    return heap <= 1 ? 0 : heap > last() ? count() : std::ranges::lower_bound(heaps, heap) - heaps.begin();
  }
  Heap last() const { return heaps.empty() ? 0 : heaps.back(); }
  Heap early_count() const { return count_below(late_from); }
  Heap last_early() const { return early_count() == 0 ? 0 : heaps[early_count() - 1]; }
  bool has_late() const { return last() >= late_from; }

  // Heaps must come in ascending order. True if this one is rare, and so is kept.
  bool note(Heap heap, Value value) {
    if (heap == 0 || mask.is_common(heap, value)) return false;
    assert(heap > last() && value == static_cast<ShortValue>(value));
    if (values.size() == values.capacity()) values.reserve(2 * values.size() + 1);  // both grow, or neither
    heaps.push_back(heap);
    values.push_back(static_cast<ShortValue>(value));
    return true;
  }
};

// The best mask for heaps 0..size-1, with every bit above their values set, and its rare heaps.
// Nothing if over a quarter of the heaps are rare.
std::optional<RareList> find_sparse_space(const OctalRules& rules, std::span<const ShortValue> values);

// The largest smaller part among the legal splits of `rest`; 0 if there are none.
inline Heap last_part(const OctalRules& rules, Heap rest) {
  return rest < rules.smallest_split ? 0 : (rest - (rules.unequal ? 1 : 0)) / 2;
}

// Calls `visit` with the value of each move from `heap` that leaves one heap or none.
template <class Visit>
void for_each_unsplit_option(const OctalRules& rules, HistoryView history, Heap heap, Visit&& visit) {
  if ((heap <= rules.last_digit && std::ranges::binary_search(rules.leave_none, heap)) ||
      (rules.leave_none_from && heap >= *rules.leave_none_from)) {
    visit(ShortValue{0});
  }
  for (const Heap removed : rules.leave_one) {
    if (heap > removed) visit(history[heap - removed]);
  }
}

// Sets flags[option(i)] for from <= i < to.
template <class Option>
void mark_each(std::uint8_t* flags, Heap from, Heap to, Option option) {
  constexpr Heap kLot = 8 * LoadedShorts::kCount;
  for (ShortValue options[kLot]; from < to; from += kLot) {
    const Heap count = std::min(kLot, to - from);
    for (Heap i = 0; i < count; ++i) options[i] = option(from + i);
    Heap done = 0;
    for (; done + LoadedShorts::kCount <= count; done += LoadedShorts::kCount) {
      const LoadedShorts some(options + done);
#pragma GCC unroll 32
      for (int i = 0; i < LoadedShorts::kCount; ++i) flags[some[i]] = 1;
    }
    for (; done < count; ++done) flags[options[done]] = 1;
  }
}

// Marks the splits of `rest` whose smaller part is from..to-1.
inline void mark_splits(std::uint8_t* flags, HistoryView history, Heap rest, Heap from, Heap to) {
  if (from >= to) return;
  const ShortValue* const small = history.data;
  const ShortValue* const large = history.at(rest - from) + from;
  mark_each(flags, from, to, [=](Heap part) { return small[part] ^ large[-part]; });
}

class SparseMex {
 public:
  // Both must outlive this. `rare` must list every rare heap below a heap that is asked about.
  SparseMex(const OctalRules& rules, const RareList& rare) : rules_(rules), rare_(rare) {}

  // The smallest common value that is no option. It is G(heap) unless `heap` is rare.
  // `bound` is a power of two above every earlier value.
  Value propose(HistoryView history, Heap heap, Value bound);

  // Writes the proposal into the history, and raises `bound` to stay above it.
  void write_proposal(HistoryView history, Heap heap, Value& bound);

  // Returns G(heap) if the history shows a witness for each smaller value, as a whole history does. Otherwise it
  // returns the lowest value that lacks one.
  Value prove(HistoryView history, Heap heap, Value bound);

 private:
  const OctalRules& rules_;
  const RareList& rare_;
  std::vector<std::uint8_t> reached_;
};

}  // namespace grundy
