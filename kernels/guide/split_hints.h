// Finds splits for the options that the checker's loops have left open, by the engine's search.
#pragma once

#include "kernels/check/guide.h"
#include "kernels/mex/search/option_search.h"
#include "kernels/mex/search/useful_parts.h"

namespace grundy {

class SplitFinder {
 public:
  // As Guide::search.
  std::vector<SplitHint> search(const Scene& scene, Heap first, std::span<const OpenRow> rows);

  // The smaller parts whose splits would have spared it the most.
  std::vector<Heap> best_parts(const Scene& scene);

 private:
  SearchPool searches_;
  UsefulParts useful_;
  std::vector<Heap> parts_;
};

}  // namespace grundy
