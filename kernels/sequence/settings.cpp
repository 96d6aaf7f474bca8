#include "kernels/sequence/settings.h"

#include <omp.h>

#include <algorithm>

namespace grundy {

void Settings::go_on(Stage stage, Heap done, Heap total) const {
  report(stage, done, total);
  poll();
}

int crew_size(const Settings& settings) {
  const int threads = std::max(settings.threads, 1);
  return settings.thresholds.oversubscribe ? threads : std::min(threads, omp_get_num_procs());
}

}  // namespace grundy
