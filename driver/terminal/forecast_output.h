// A plan, in words and as JSON.
#pragma once

#include "workflow/run/early_warnings.h"
#include "workflow/run/plan.h"

namespace grundy {

std::string plan_text(const Game& game, const PlanRequest& request, const Plan& plan);
std::string plan_json(const Game& game, const PlanRequest& request, const Plan& plan);

}  // namespace grundy
