// Runs one batch of the plane kernels on a team of threads.
//
// The first thread proposes. Everything else is a task that any thread may take: far terms, since the proposer is
// waiting for them; then chunks to witness; then side jobs. No thread owns a task before it starts it, so a thread
// that loses its core holds up the others by one task at most.
#pragma once

#include "kernels/mex/propose/plane_proposer.h"
#include "kernels/mex/witness/witnesser.h"
#include "kernels/support/job_queue.h"

namespace grundy {

struct PlaneBatch {
  HistoryView history;
  Heap first = 0;
  Heap end = 0;
  Heap chunk = Witnesser::kLongestChunk;  // heaps witnessed at a time
  int threads = 1;
};

// Proposes and witnesses the batch. If proved_end falls short of its end, that heap lacks a witness in memory, and
// the proposer is spent.
Witnesser::Result prove_batch(const PlaneBatch& batch, Proposer& proposer, const Witnesser& witnesser,
                              JobQueue& side_jobs);

// Proposes only: for heaps that a run has already proved not to be rare.
void propose_batch(const PlaneBatch& batch, Proposer& proposer);

}  // namespace grundy
