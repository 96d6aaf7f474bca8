#include "kernels/period/advance.h"

namespace grundy {

void advance_and_search(Sequence& sequence, PeriodSearch* search, Heap end, const std::function<void()>& after_batch,
                        const std::function<bool()>& go_on) {
  while (sequence.size() < end) {
    if (search != nullptr) search->update(sequence, sequence.state());
    if ((search != nullptr && search->proof()) || (go_on && !go_on())) return;
    // Even without a search, its stops keep a batch small beside the sequence.
    sequence.advance(std::min(end, PeriodSearch::next_stop(sequence.size())));
    if (after_batch) after_batch();
  }
}

}  // namespace grundy
