// Which moves the checker tries for each value on its planes.
#pragma once

#include "kernels/check/guide.h"

namespace grundy {

inline constexpr Heap kDeepestPivot = Heap{1} << 17;  // deeper ones would take the planes out of the cache

// Sets the pivots, with parts up to `depth`, and the length of a task. The scene must have a sparse space.
// Returns about how many cycles that took.
Heap choose_pivot_hints(const Scene& scene, Heap depth, int threads, Hints& hints);

}  // namespace grundy
