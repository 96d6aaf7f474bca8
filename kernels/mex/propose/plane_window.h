// The byte planes of the newest heaps. Blocks fill a buffer; when it is full, the newest heaps are copied to its start.
// Memory: two or three times the window, a byte for each plane and heap.
#pragma once

#include "kernels/mex/propose/byte_planes.h"
#include "kernels/mex/propose/plane_plan.h"

namespace grundy {

class PlaneWindow {
 public:
  // `length` heaps, a whole number of blocks, can be read before every block.
  PlaneWindow(const PlanePlan& plan, Heap length);

  Heap length() const { return length_; }

  // Each plane's copy follows it in the same row. Its length is 0 if the plan has none.
  const ShiftedCopy& copy() const { return copy_; }

  // Blocks count from 0.
  PlaneRows at(std::int64_t block) {
    return {bytes_.data() + length_ + block % buffer_blocks_ * kPlaneHeaps, stride_, planes_};
  }

  // Call `start` once the heaps before block 0 are written, and `finish` after each block.
  void start() { update_copy(at(0), -copy_.length, 0); }
  void finish(std::int64_t block);

 private:
  void update_copy(PlaneRows rows, Heap from, Heap to) const;

  int planes_;
  Heap length_;
  std::int64_t buffer_blocks_;
  ShiftedCopy copy_;
  int stride_ = 0;
  AlignedVector<std::uint8_t> bytes_;
};

}  // namespace grundy
