#include "kernels/mex/propose/near_step.h"

namespace grundy {

NearTables::NearTables(std::span<const Term> terms, int plane_count)
    : planes(plane_count),
      word_bytes(planes <= 2   ? 2
                 : planes <= 4 ? 4
                               : 8),
      words((planes + 7) / 8) {
  const Value candidates = 8 * planes;
  const Value row_count = std::min<Value>(candidates, 64);
  rows.resize((row_count + 1) * kStepHeaps * word_bytes);
  if (words > 1) close.resize((candidates + 1) * kGroup * words * 8);

  // The sets are little-endian, so that bit i lies in byte i / 8.
  static_assert(std::endian::native == std::endian::little);
  const auto set = [](std::uint8_t* bytes, Value bit) { bytes[bit / 8] |= 1 << (bit % 8); };
  for (const Term& term : terms) {
    if (term.distance >= kStepHeaps) continue;
    nearest = std::min(nearest, static_cast<int>(term.distance));
    for (Value index = 0; index < candidates; ++index) {
      const Value option = index ^ term.index;
      if (index < row_count && option < row_count)
        set(&rows[(index * kStepHeaps + term.distance) * word_bytes], option);
      if (words > 1 && term.distance < kGroup && option < candidates) {
        set(&close[(index * kGroup + term.distance) * words * 8], option);
      }
    }
  }
}

}  // namespace grundy
