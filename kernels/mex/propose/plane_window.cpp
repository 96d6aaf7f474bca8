#include "kernels/mex/propose/plane_window.h"

#include <algorithm>
#include <cstring>

namespace grundy {

// Other threads may still read the end of the buffer while its start is written again, so the two must lie well apart.
PlaneWindow::PlaneWindow(const PlanePlan& plan, Heap length)
    : planes_(plan.planes),
      length_(length),
      buffer_blocks_(std::max(length, l1_bytes()) / kPlaneHeaps + 2 * plan.lookahead + 1) {
  const Heap buffer = (buffer_blocks_ + 1) * kPlaneHeaps;
  if (plan.shifted_copy) {
    copy_.length = std::min(length, ShiftedCopy::kLongest);
    copy_.offset = buffer + copy_.length + ShiftedCopy::kShift;
  }
  stride_ = static_cast<int>(padded_row(length + copy_.offset + buffer));
  bytes_.resize(planes_ * stride_);
}

void PlaneWindow::finish(std::int64_t block) {
  const PlaneRows last = at(block);
  update_copy(last, 0, kPlaneHeaps);
  if ((block + 1) % buffer_blocks_ != 0) return;
  for (int plane = 0; plane < planes_; ++plane) {
    std::memcpy(at(0)[plane] - length_, last[plane] + kPlaneHeaps - length_, length_);
  }
  start();
}

void PlaneWindow::update_copy(PlaneRows rows, Heap from, Heap to) const {
  for (int plane = 0; plane < planes_ && copy_.length > 0; ++plane) {
    std::memcpy(rows[plane] + copy_.offset + from, rows[plane] + from, to - from);
  }
}

}  // namespace grundy
