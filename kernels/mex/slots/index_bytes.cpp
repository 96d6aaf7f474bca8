#include "kernels/mex/slots/index_bytes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/slots/index_bytes.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

// A mask in the width of the lanes, so that the compiler vectorises the loops below.
class LaneClasses {
 public:
  HWY_INLINE LaneClasses(const Mask& mask, Heap first)
      : bits_(static_cast<ShortValue>(mask.bits)),
        swaps_every_(mask.phase ? 1 : 0),
        swaps_(mask.swaps_at(first) ? 1 : 0) {}

  // 1 if the value is rare at the next heap, and otherwise 0.
  HWY_INLINE ShortValue next_is_rare(ShortValue value) {
    ShortValue parity = value & bits_;
    for (const int half : {8, 4, 2, 1}) parity ^= parity >> half;
    parity ^= swaps_;
    swaps_ += swaps_every_;
    return ~parity & 1;
  }

 private:
  ShortValue bits_;
  ShortValue swaps_every_;
  ShortValue swaps_;
};

void write_index_bytes(const DenseIndex& dense, std::span<const ShortValue> values, Heap first, IndexBytes bytes) {
  LaneClasses classes(dense.mask(), first);
  const auto below = static_cast<ShortValue>(dense.bits_below_dropped());
  std::uint8_t* HWY_RESTRICT const low = bytes.low;
  std::uint8_t* HWY_RESTRICT const row = bytes.row;
  ShortValue* HWY_RESTRICT const whole = bytes.whole;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const ShortValue index = ((values[i] >> 1) & ~below) | (values[i] & below);
    const ShortValue rare = classes.next_is_rare(values[i]);
    low[i] = index | rare * IndexBytes::kNoByte;
    row[i] = index / IndexBytes::kRowIndices | rare * IndexBytes::kNoByte;
    whole[i] = index | rare * IndexBytes::kNoIndex;
  }
}

template <class Lane>
HWY_INLINE void write_values_of(const DenseIndex& dense, const Lane* indices, Heap first,
                                std::span<ShortValue> values) {
  LaneClasses classes(dense.mask(), first);
  const auto below = static_cast<ShortValue>(dense.bits_below_dropped());
  ShortValue* HWY_RESTRICT const out = values.data();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const ShortValue spread = indices[i] + (indices[i] & ~below);
    out[i] = spread | classes.next_is_rare(spread) * (below + 1);
  }
}

void write_values(const DenseIndex& dense, IndexBytes bytes, bool narrow, Heap first, std::span<ShortValue> values) {
  narrow ? write_values_of(dense, bytes.low, first, values) : write_values_of(dense, bytes.whole, first, values);
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(void, write_index_bytes,
                (const DenseIndex& dense, std::span<const ShortValue> values, Heap first, IndexBytes bytes), dense,
                values, first, bytes)
GRUNDY_DISPATCH(void, write_values,
                (const DenseIndex& dense, IndexBytes bytes, bool narrow, Heap first, std::span<ShortValue> values),
                dense, bytes, narrow, first, values)

}  // namespace grundy
#endif
