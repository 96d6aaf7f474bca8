#include "kernels/check/all_moves.h"

#include <algorithm>
#include <vector>

#include "kernels/sequence/settings.h"

namespace grundy {
namespace {

// The larger parts are read against the grain, and each step back may cost a recomputation, so those reads grow long.
constexpr Heap kFirstStretch = Heap{1} << 12;
constexpr Heap kLongestStretch = Heap{1} << 24;
constexpr Heap kSmallPartsAtOnce = Heap{1} << 16;

// Which values below a cap are options.
class Options {
 public:
  explicit Options(Value cap) : cap_(cap), seen_(std::size_t{cap} + 1) {}

  void add(Value option) { seen_[std::min(option, cap_)] = 1; }

  // At most the cap.
  Value mex() {
    while (mex_ < cap_ && seen_[mex_] != 0) ++mex_;
    return mex_;
  }

 private:
  Value cap_;
  Value mex_ = 0;
  std::vector<std::uint32_t> seen_;
};

void poll(const StopTest& stop) {
  if (stop && stop()) throw Interrupted();
}

void add_unsplit(const OctalRules& rules, ValueSource& values, Heap heap, Options& options) {
  if (std::ranges::count(rules.leave_none, heap) > 0 || heap >= rules.leave_none_from.value_or(heap + 1)) {
    options.add(0);
  }
  std::vector<Value> near(std::min(heap, rules.last_digit));
  if (!near.empty()) values.read(heap - std::ssize(near), near);
  for (const Heap removed : rules.leave_one) {
    if (removed < heap) options.add(near[near.size() - removed]);
  }
}

}  // namespace

Value value_by_all_splits(const OctalRules& rules, ValueSource& values, Heap heap, Value enough, const StopTest& stop) {
  Options options(enough);
  add_unsplit(rules, values, heap, options);
  if (rules.leave_two.empty()) return options.mex();

  std::vector<Value> small;
  std::vector<Value> large;
  const Heap parts_end = heap / 2 + 1;
  for (Heap first = 1, stretch = kFirstStretch; first < parts_end && options.mex() < enough;) {
    const Heap end = std::min(parts_end, first + stretch);
    const Heap large_first = std::max<Heap>(0, heap - rules.leave_two.back() - (end - 1));
    large.resize(heap - first + 1 - large_first);
    values.read(large_first, large);
    for (; first < end; first += std::ssize(small)) {
      poll(stop);
      small.resize(std::min(kSmallPartsAtOnce, end - first));
      values.read(first, small);
      for (const Heap removed : rules.leave_two) {
        const Heap rest = heap - removed;
        if (rest < rules.smallest_split) continue;
        const Heap last = std::min(first + std::ssize(small) - 1, (rules.unequal ? rest - 1 : rest) / 2);
        for (Heap part = first; part <= last; ++part)
          options.add(small[part - first] ^ large[rest - part - large_first]);
      }
    }
    stretch = std::min(8 * stretch, kLongestStretch);
  }
  return options.mex();
}

Value value_by_all_moves(const Rules& rules, std::span<const Value> earlier, Value enough, const StopTest& stop) {
  Options options(enough);
  std::uint64_t moves = 0;
  for_each_move(rules, std::ssize(earlier), [&](std::span<const Heap> parts) {
    if (++moves % (1 << 16) == 0) poll(stop);
    Value option = 0;
    for (const Heap part : parts) option ^= earlier[part];
    options.add(option);
    return true;
  });
  return options.mex();
}

}  // namespace grundy
