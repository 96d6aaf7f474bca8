// In which order the checker tries the rare parts, and how many of them for all values at once.
#pragma once

#include "kernels/check/guide.h"

namespace grundy {

class TermLearner {
 public:
  // Samples the scene's heaps, and sets the scores and the number of marked moves.
  void learn(const Scene& scene, Hints& hints);

 private:
  Heap seen_ = 0;  // heaps, in all scenes so far
  Heap samples_ = 0;
  std::size_t rare_count_ = 0;
};

}  // namespace grundy
