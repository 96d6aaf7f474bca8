#include "kernels/period/advance.h"

namespace grundy {

void advance_and_search(Sequence& sequence, PeriodSearch* search, Heap end, const std::function<void()>& after_batch,
                        const std::function<bool()>& may_go_on) {
  while (sequence.size() < end) {
    if (search != nullptr) search->update(sequence, sequence.state());
    if ((search != nullptr && search->proof()) || (may_go_on && !may_go_on())) return;
    // Batches end at the search's stops even with no search, so that each is small compared with the sequence so far.
    sequence.advance(std::min(end, PeriodSearch::next_stop(sequence.size())));
    if (after_batch) after_batch();
  }
}

}  // namespace grundy
