// The loop of everything that computes a game: prove a batch, and let the period search look at it.
#pragma once

#include <functional>

#include "kernels/period/period_search.h"
#include "kernels/sequence/sequence.h"

namespace grundy {

// Advances until the sequence has `end` heaps, the search has a proof, or `may_go_on` says no. Each batch goes to
// `after_batch`, then to the search, which does not see the one that reaches `end`: call PeriodSearch::finish for that.
// The search and either function may be absent.
void advance_and_search(Sequence& sequence, PeriodSearch* search, Heap end, const std::function<void()>& after_batch,
                        const std::function<bool()>& may_go_on = {});

}  // namespace grundy
