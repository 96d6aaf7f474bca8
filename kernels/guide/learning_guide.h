// Hints for the checker, learnt from the values that it holds, in part by the engine's code. Nothing here is trusted.
#pragma once

#include <memory>

#include "kernels/check/guide.h"

namespace grundy {

// For one checker. It learns on up to so many threads.
std::shared_ptr<Guide> make_guide(int threads);

}  // namespace grundy
