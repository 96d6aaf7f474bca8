#include "kernels/guide/term_hints.h"

#include <numeric>
#include <utility>

namespace grundy {
namespace {

constexpr Heap kHeapsPerSample = 2048;
constexpr Heap kMostSamples = 4096;       // more make the order no better
constexpr Heap kScatter = 2'654'435'761;  // a prime, so that no period of the sequence matches the sample's

// Calls `visit` with the options of the splits of a heap that have rare part i, where the window holds the other.
template <class Visit>
void for_each_term(const Scene& scene, Heap heap, std::size_t i, Visit visit) {
  for (const Heap removed : scene.rules.leave_two) {
    const Heap other = heap - removed - scene.rare[i].heap;
    if (other >= scene.held.oldest()) visit(scene.rare[i].value ^ *scene.held.at(other));
  }
}

Heap sampled_heap(const Scene& scene, Heap number) {
  return scene.heaps.first + (number * kScatter) % scene.heaps.size();
}

// A part earns more for an option the fewer others give it.
void add_scores(const Scene& scene, Heap heap, std::vector<std::int64_t>& scores) {
  const Value own = *scene.held.at(heap);
  std::vector<std::int32_t> credits(own + 1);
  std::vector<Short> options;
  std::vector<std::int32_t> parts;
  for (std::size_t i = 0; i < scene.rare.size(); ++i) {
    for_each_term(scene, heap, i, [&](Value option) {
      if (option >= own) return;
      ++credits[option];
      options.push_back(option);
      parts.push_back(i);
    });
  }
  for (std::int32_t& credit : credits) credit = (1 << 16) / std::max(credit, 1);
  for (std::size_t i = 0; i < options.size(); ++i) scores[parts[i]] += credits[options[i]];
}

}  // namespace

void TermLearner::learn(const Scene& scene, Hints& hints) {
  seen_ += scene.heaps.size();
  hints.scores.resize(scene.rare.size());
  const Heap earlier = samples_;
  for (; samples_ < std::min(seen_ / kHeapsPerSample + 1, kMostSamples); ++samples_) {
    add_scores(scene, sampled_heap(scene, samples_), hints.scores);
  }
  if (samples_ == earlier && scene.rare.size() == rare_count_) return;
  rare_count_ = scene.rare.size();

  // Marking pays until about so many values of a heap are open. One mark serves every digit, so more digits mark
  // longer.
  const Heap few_open = 10 / (std::ssize(scene.rules.leave_two) + 1);
  constexpr Heap kTrials = 16;
  std::vector<std::size_t> order(scene.rare.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return hints.scores[i]; });
  Heap parts = 0;
  for (Heap trial = 1; trial <= kTrials; ++trial) {
    const Heap heap = sampled_heap(scene, samples_ + trial);
    std::vector<std::uint8_t> open(*scene.held.at(heap));
    Heap count = 0;
    for (Value value = 0; value < open.size(); ++value)
      count += open[value] = scene.needs_rare_part(heap, value) ? 1 : 0;
    for (auto i = order.begin(); i != order.end() && count > few_open; ++i, ++parts) {
      for_each_term(scene, heap, *i,
                    [&](Value option) { count -= option < open.size() ? std::exchange(open[option], 0) : 0; });
    }
  }
  hints.marked_rare = parts / kTrials;
}

}  // namespace grundy
