#include "kernels/sequence/resident_archive.h"

#include <algorithm>

namespace grundy {

Ranges ResidentArchive::stored() const {
  const SequenceState state = engine_.state();
  std::vector<Range> pieces = store_ != nullptr ? store_->stored() : std::vector<Range>();
  pieces.push_back({0, state.prefix_end});
  pieces.push_back({state.window_first, state.size});
  return joined(std::move(pieces));
}

void ResidentArchive::read(Heap first, std::span<Value> values) {
  const SequenceState state = engine_.state();
  while (!values.empty()) {
    const bool forgotten = Range{state.prefix_end, state.window_first}.contains(first);
    const Heap end = forgotten ? state.window_first : first < state.prefix_end ? state.prefix_end : state.size;
    const std::span piece = values.first(std::min(std::ssize(values), end - first));
    if (forgotten) {
      store_->read(first, piece);
    } else {
      engine_.copy(first, piece);
    }
    first += std::ssize(piece);
    values = values.subspan(piece.size());
  }
}

Heap ResidentArchive::first_unstored(Heap from) const {
  return store_ == nullptr ? from : difference({{from, kMaxHeap}}, store_->stored()).front().first;
}

}  // namespace grundy
