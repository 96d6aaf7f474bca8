#include "kernels/play/split_values.h"

#include <algorithm>

namespace grundy {
namespace {

constexpr Heap kShortestBlock = Heap{1} << 12;
constexpr Heap kLongestBlock = Heap{1} << 24;
constexpr Heap kLongestPrefix = Heap{1} << 25;

}  // namespace

Value SplitValues::load(Heap heap, Window& window) {
  const Heap known = std::ssize(prefix_);
  if (const Heap wanted = std::min({end_, kLongestPrefix, 4 * known + kShortestBlock}); heap < wanted) {
    prefix_.resize(wanted);
    source_.read(known, std::span(prefix_).subspan(known));
    return prefix_[heap];
  }
  if (formula_ != nullptr) return formula_->at(heap);

  const bool goes_on = window.heaps.first - kShortestBlock <= heap && heap < window.heaps.end + kShortestBlock;
  const Heap length = goes_on ? std::clamp(16 * window.heaps.size(), kShortestBlock, kLongestBlock) : kShortestBlock;
  window.heaps = &window == &upward_ ? Range{heap, std::min(end_, heap + length)}
                                     : Range{std::max<Heap>(0, heap + 1 - length), heap + 1};
  window.values.resize(window.heaps.size());
  source_.read(window.heaps.first, window.values);
  return window.values[heap - window.heaps.first];
}

}  // namespace grundy
