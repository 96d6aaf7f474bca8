#include "kernels/mex/propose/plane_window.h"

#include <algorithm>
#include <cstring>

namespace grundy {

// A lap is long enough that its end, which other threads may still read, never overlaps the next lap's start.
PlaneWindow::PlaneWindow(const PlanePlan& plan, Heap length)
    : planes_(plan.planes),
      length_(length),
      lap_blocks_(std::max(length, l1_bytes()) / kPlaneHeaps + 2 * plan.lookahead + 1) {
  const Heap lap = (lap_blocks_ + 1) * kPlaneHeaps;
  if (plan.shifted_copy) {
    copy_.reach = std::min(length, ShiftedCopy::kLongestReach);
    copy_.offset = lap + copy_.reach + ShiftedCopy::kShift;
  }
  stride_ = static_cast<int>(padded_row(length + copy_.offset + lap));
  bytes_.resize(planes_ * stride_);
}

void PlaneWindow::finish(std::int64_t block) {
  const PlaneRows last = at(block);
  update_copy(last, 0, kPlaneHeaps);
  if ((block + 1) % lap_blocks_ != 0) return;
  for (int plane = 0; plane < planes_; ++plane) {
    std::memcpy(at(0)[plane] - length_, last[plane] + kPlaneHeaps - length_, length_);
  }
  start();
}

void PlaneWindow::update_copy(PlaneRows rows, Heap from, Heap to) const {
  for (int plane = 0; plane < planes_ && copy_.reach > 0; ++plane) {
    std::memcpy(rows[plane] + copy_.offset + from, rows[plane] + from, to - from);
  }
}

}  // namespace grundy
