#include "kernels/sequence/deep_search.h"

#include <utility>

#include "kernels/mex/space/split_search.h"
#include "kernels/support/crew.h"

namespace grundy {

Heap search_deeper(const OctalRules& rules, Heap heap, SplitSource& splits, int threads, DeepProgress& progress) {
  const std::vector<SplitPiece> pieces = splits.read(progress.parts);
  const Heap lacking = std::ssize(progress.lacking);
  std::vector<Heap> witnesses(pieces.size() * lacking, kMaxHeap);
  parallel_for(threads, std::ssize(witnesses), [&](std::int64_t i) {
    const auto [small, large] = pieces[i / lacking];
    const Range parts = small.heaps();
    for (const Heap removed : rules.leave_two) {
      const Heap count = std::min(parts.end, last_part(rules, heap - removed) + 1) - parts.first;
      if (count <= 0) continue;
      const Heap found = find_split(small.at(parts.first), large.at(heap - removed - parts.first), count,
                                    static_cast<ShortValue>(progress.lacking[i % lacking]));
      if (found < count) witnesses[i] = std::min(witnesses[i], parts.first + found);
    }
  });

  for (const SplitPiece& piece : pieces) progress.parts = difference(progress.parts, {piece.small.heaps()});
  const std::vector<Value> sought = std::exchange(progress.lacking, {});
  Heap deepest = 0;
  for (Heap value = 0; value < lacking; ++value) {
    Heap part = kMaxHeap;
    for (Heap i = value; i < std::ssize(witnesses); i += lacking) part = std::min(part, witnesses[i]);
    if (part == kMaxHeap) progress.lacking.push_back(sought[value]);
    if (part < kMaxHeap) deepest = std::max(deepest, part);
  }
  return deepest;
}

}  // namespace grundy
