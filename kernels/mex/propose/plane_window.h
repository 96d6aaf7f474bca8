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

  // Blocks count from 0.
  PlaneRows at(std::int64_t block) {
    return {bytes_.data() + length_ + block % buffer_blocks_ * kPlaneHeaps, stride_, planes_};
  }

  // Call it once the block is written.
  void finish(std::int64_t block);

 private:
  int planes_;
  Heap length_;
  std::int64_t buffer_blocks_;
  int stride_;
  AlignedVector<std::uint8_t> bytes_;
};

}  // namespace grundy
