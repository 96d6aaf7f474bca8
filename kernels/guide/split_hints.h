// Finds splits for the options that the checker's loops have left open, by the engine's search.
#pragma once

#include "kernels/check/guide.h"
#include "kernels/mex/search/option_search.h"

namespace grundy {

// As Guide::search.
std::vector<SplitHint> search_splits(const Scene& scene, Heap first, std::span<const OpenRow> rows,
                                     SearchPool& searches);

}  // namespace grundy
