// The serial part of proposing: the heaps of one step, one after another. The planes have marked what earlier steps
// reach. Each heap takes its first unmarked candidate, and a table row marks what it reaches in the rest of the step,
// whatever the number of terms.
#pragma once

#include "kernels/mex/propose/byte_planes.h"
#include "kernels/support/machine.h"

namespace grundy {

struct NearTables {
  static constexpr int kGroup = 8;  // heaps whose sets are held in scalar registers

  NearTables(std::span<const Term> terms, int plane_count);

  int planes;
  int word_bytes;        // of a heap's set of candidates
  int nearest = kGroup;  // the least distance of a term

  AlignedVector<std::uint8_t> rows;  // [index][distance < kStepHeaps]: one word; the last row is empty
};

// Fills kStepHeaps indices. A heap with every candidate marked is an outlier: it gets the index
// 8 * planes, and marks nothing. Returns those heaps as bits.
// `marks` must have zeroed rows up to the size of a set.
std::uint64_t propose_step(const NearTables& tables, PlaneRows marks, std::uint8_t* indices);

}  // namespace grundy
