// The full check: the ranks take pieces of the range in ascending order, and report each stretch that passes.
#pragma once

#include "workflow/cluster/team.h"
#include "workflow/verify/recorder.h"

namespace grundy {

// Collective. Only the leader has a run and a basis, and its verdict is added to. A team of one may be given a
// summary to check on the way, if it checks every heap.
void check_fully(const VerifyRequest& request, Team& team, RunReader* run, const FullCheckBasis& basis,
                 SummaryCheck* summary, Verdict& verdict);

}  // namespace grundy
