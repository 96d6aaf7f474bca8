// Finds splits for the options that the checker's loops have left open, by the engine's search.
#pragma once

#include "kernels/check/guide.h"
#include "kernels/mex/search/option_search.h"

namespace grundy {

class SplitFinder {
 public:
  // As Guide::search.
  std::vector<SplitHint> search(const Scene& scene, Heap first, std::span<const OpenRow> rows);

  // So many smaller parts up to `deepest`, from the runs of parts where it has found the most, or else evenly spread.
  std::vector<Heap> best_parts(Heap count, Heap deepest);

 private:
  SearchPool searches_;
  std::mutex mutex_;
  std::vector<float> finds_;  // by run
};

}  // namespace grundy
