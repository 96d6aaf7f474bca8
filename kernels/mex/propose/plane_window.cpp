#include "kernels/mex/propose/plane_window.h"

#include <algorithm>
#include <cstring>

namespace grundy {

// Other threads may still read the end of the buffer while its start is written again, so the two must lie well apart.
PlaneWindow::PlaneWindow(const PlanePlan& plan, Heap length)
    : planes_(plan.planes),
      length_(length),
      buffer_blocks_(std::max(length, l1_bytes()) / kPlaneHeaps + 2 * plan.lookahead + 1),
      stride_(static_cast<int>(padded_row(length + (buffer_blocks_ + 1) * kPlaneHeaps))),
      bytes_(planes_ * stride_) {}

void PlaneWindow::finish(std::int64_t block) {
  if ((block + 1) % buffer_blocks_ != 0) return;
  const PlaneRows last = at(block);
  for (int plane = 0; plane < planes_; ++plane) {
    std::memcpy(at(0)[plane] - length_, last[plane] + kPlaneHeaps - length_, length_);
  }
}

}  // namespace grundy
