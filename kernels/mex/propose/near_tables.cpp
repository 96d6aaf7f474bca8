#include "kernels/mex/propose/near_step.h"

namespace grundy {

NearTables::NearTables(std::span<const Term> terms, int plane_count)
    : planes(plane_count), word_bytes(static_cast<int>(std::bit_ceil<unsigned>(std::max(planes, 2)))) {
  const Value candidates = 8 * planes;
  rows.resize((candidates + 1) * kStepHeaps * word_bytes);

  // The sets are little-endian, so that bit i lies in byte i / 8.
  static_assert(std::endian::native == std::endian::little);
  for (const Term& term : terms) {
    if (term.distance >= kStepHeaps) continue;
    nearest = std::min(nearest, static_cast<int>(term.distance));
    for (Value index = 0; index < candidates; ++index) {
      const Value option = index ^ term.index;
      if (option < candidates) rows[(index * kStepHeaps + term.distance) * word_bytes + option / 8] |= 1 << option % 8;
    }
  }
}

}  // namespace grundy
