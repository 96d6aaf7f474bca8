#include "kernels/sequence/deep_search.h"

#include "kernels/mex/space/sparse_space.h"
#include "kernels/mex/space/split_search.h"
#include "kernels/sequence/history.h"

namespace grundy {

std::optional<Heap> find_deep_witness(const OctalRules& rules, Heap heap, Value option, Heap from, Heap piece,
                                      ValueSource& small_parts, ValueSource& large_parts) {
  const Heap end = last_part(rules, heap - rules.leave_two.front()) + 1;
  for (; from < end; from += piece) {
    const Heap to = std::min(from + piece, end);
    const History small(small_parts, 0, from, to);
    const History large(large_parts, 0, std::max<Heap>(heap - rules.leave_two.back() - to, 0), heap - from + 1);
    for (const Heap removed : rules.leave_two) {
      const Heap rest = heap - removed;
      const Heap count = std::min(to, last_part(rules, rest) + 1) - from;
      if (count <= 0) continue;
      const Heap found =
          find_split(small.view().at(from), large.view().at(rest - from), count, static_cast<ShortValue>(option));
      if (found < count) return from + found;
    }
  }
  return std::nullopt;
}

}  // namespace grundy
