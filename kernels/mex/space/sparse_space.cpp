#include "kernels/mex/space/sparse_space.h"

#include <cstring>
#include <limits>

namespace grundy {

std::optional<RareList> find_sparse_space(const OctalRules& rules, std::span<const ShortValue> values) {
  std::vector<CountByParity> counts(std::size_t{std::ranges::max(values)} + 1);
  for (std::size_t heap = 0; heap < values.size(); ++heap) ++counts[values[heap]][heap & 1];
  const MaskChoice choice = best_mask(counts, allowed_phase(rules));
  if (choice.rare_count > values.size() / 4) return std::nullopt;

  RareList rare{choice.mask, {}, {}};
  rare.mask.bits |= ~static_cast<Value>(std::bit_ceil(counts.size()) - 1);
  const Heap count = static_cast<Heap>(choice.rare_count) - (rare.mask.is_common(0, values[0]) ? 0 : 1);
  for (Heap heap = 1; rare.count() < count; ++heap) rare.note(heap, values[heap]);
  return rare;
}

Value SparseMex::propose(HistoryView history, Heap heap, Value bound) {
  reached_.assign(bound + std::size_t{1}, 0);
  std::uint8_t* const reached = reached_.data();
  for (const Heap removed : rules_.leave_two) {
    const Heap rest = heap - removed;
    if (rest < rules_.smallest_split) continue;
    assert(history.whole() || history.shows(rest - rare_.last_early(), heap));
    const Heap* const parts = rare_.heaps.data();
    const ShortValue* const values = rare_.values.data();
    const ShortValue* const end = history.at(rest);
    const Heap count = rare_.count_below(rest);
    const Heap early = std::min(count, rare_.early_count());
    mark_each(reached, 0, early, [=](Heap i) { return values[i] ^ end[-parts[i]]; });
    for (Heap i = early; i < count; ++i) reached[values[i] ^ *history.far({rest - parts[i], rest - parts[i] + 1})] = 1;
  }
  // A split into equal parts may have marked 0 though the rules forbid it. Both its parts are rare, so 0 is then a rare
  // value: clearing it leaves the proposal as it is, and makes `prove` look for a legal witness.
  if (!rare_.mask.is_common(heap, 0)) reached[0] = 0;
  for_each_unsplit_option(rules_, history, heap, [&](ShortValue option) { reached[option] = 1; });

  Value value = 0;
  while ((value < bound && reached[value]) || !rare_.mask.is_common(heap, value)) ++value;
  return value;
}

void SparseMex::write_proposal(HistoryView history, Heap heap, Value& bound) {
  // Only a wrong proposal can be out of range, and the witnesses refuse it.
  const Value value = std::min<Value>(propose(history, heap, bound), std::numeric_limits<ShortValue>::max());
  history[heap] = static_cast<ShortValue>(value);
  bound = std::max(bound, std::bit_ceil(value + 1));
}

Value SparseMex::prove(HistoryView history, Heap heap, Value bound) {
  const Value proposal = propose(history, heap, bound);
  std::uint8_t* const reached = reached_.data();
  const auto first_unreached = [&](Value from) {
    return static_cast<Value>(static_cast<std::uint8_t*>(std::memchr(reached + from, 0, bound + 1 - from)) - reached);
  };
  Value value = first_unreached(0);
  for (Heap from = 1; value < proposal && from <= std::min(heap / 2, history.depth(heap));
       value = first_unreached(value)) {
    const Heap to = from + 32 + from / 8;
    for (const Heap removed : rules_.leave_two) {
      const Heap rest = heap - removed;
      const Heap end = std::min({to - 1, last_part(rules_, rest), history.depth(rest)}) + 1;
      mark_splits(reached, history, rest, from, end);
    }
    from = to;
  }
  return value;
}

}  // namespace grundy
