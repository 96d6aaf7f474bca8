// Proposes by whichever kernel suits the shape: planes, slots or the scalar method.
#pragma once

#include <memory>

#include "kernels/mex/propose/proposer.h"

namespace grundy {

// Needs can_propose(rare.mask). `rules` and `rare` must outlive the result, and the mask must not change.
std::unique_ptr<Proposer> make_proposer(const OctalRules& rules, const RareList& rare, int threads);

}  // namespace grundy
