#include "kernels/play/explanation.h"

#include "kernels/rules/rules.h"

namespace grundy {

Explanation explain(const Game& game, ValueSource& values, const std::vector<Heap>& heaps) {
  Explanation explanation;
  for (const Heap heap : heaps) {
    if (heap > kMaxExplainedHeap) continue;
    std::vector<Option> options;
    const bool few = for_each_move(game.rules(), heap, [&](std::span<const Heap> parts) {
      Option& option = options.emplace_back(Option{{heap, {parts.begin(), parts.end()}}, {}});
      for (const Heap part : parts) option.values.push_back(value_at(values, part));
      return options.size() <= kMaxExplainedMoves;
    });
    if (few) explanation[heap] = std::move(options);
  }
  return explanation;
}

}  // namespace grundy
