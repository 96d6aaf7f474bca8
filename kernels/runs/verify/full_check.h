// The full check: the ranks take pieces of the range in ascending order, and report each stretch that passes.
#pragma once

#include <optional>

#include "kernels/runs/cluster/team.h"
#include "kernels/runs/store/run_reader.h"
#include "kernels/runs/verify/ledger.h"
#include "kernels/runs/verify/verdict.h"

namespace grundy {

// What the leader has learnt from the plain check.
struct FullCheckBasis {
  Range heaps;
  std::uint32_t stored_signature = 0;
  std::optional<WindowHypotheses> hypotheses;
  bool sound = true;  // if not, the check only looks for the wrong heap, and neither trusts nor writes the ledger
};

// Collective. Only the leader has a run and a basis, and its verdict is added to.
void check_fully(const VerifyRequest& request, Team& team, RunReader* run, const FullCheckBasis& basis,
                 Verdict& verdict);

}  // namespace grundy
