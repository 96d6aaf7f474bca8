#include "kernels/mex/space/definition.h"

#include <algorithm>

#include <boost/dynamic_bitset.hpp>

namespace grundy {

Value next_by_definition(const OctalRules& rules, std::span<const ShortValue> earlier) {
  const Heap heap = std::ssize(earlier);
  boost::dynamic_bitset<> options(1);  // its last bit is always clear
  const auto add = [&](Value option) {
    if (option + std::size_t{1} >= options.size()) options.resize(option + std::size_t{2});
    options.set(option);
  };

  if (std::ranges::binary_search(rules.leave_none, heap)) add(0);
  if (rules.leave_none_from && heap >= *rules.leave_none_from) add(0);
  for (const Heap removed : rules.leave_one) {
    if (heap > removed) add(earlier[heap - removed]);
  }
  for (const Heap removed : rules.leave_two) {
    const Heap rest = heap - removed;
    if (rest < rules.smallest_split) continue;
    for (Heap part = 1; 2 * part + (rules.unequal ? 1 : 0) <= rest; ++part) add(earlier[part] ^ earlier[rest - part]);
  }
  return static_cast<Value>(options.flip().find_first());
}

}  // namespace grundy
