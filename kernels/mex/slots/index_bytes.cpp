#include "kernels/mex/slots/index_bytes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/slots/index_bytes.cpp"
#include <hwy/foreach_target.h>

#include "kernels/mex/space/dense_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

void write_index_bytes(const DenseIndex& dense, std::span<const ShortValue> values, Heap first, IndexBytes bytes) {
  for_each_vector(dense, first, std::ssize(values), [=](auto tag, const auto& lanes, Heap place) HWY_ATTR {
    const auto ours = hn::LoadU(tag, &values[place]);
    const auto index = lanes.index_of(ours);
    const auto rare = lanes.rare(ours);
    const auto low_byte = [&](auto shorts) HWY_ATTR { return hn::And(hn::Or(shorts, rare), hn::Set(tag, 255)); };
    store_as_bytes(low_byte(index), tag, bytes.low + place);
    store_as_bytes(low_byte(hn::ShiftRight<4>(index)), tag, bytes.row + place);
    hn::StoreU(hn::OrAnd(index, rare, hn::Set(tag, IndexBytes::kNoIndex)), tag, bytes.whole + place);
  });
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(void, write_index_bytes,
                (const DenseIndex& dense, std::span<const ShortValue> values, Heap first, IndexBytes bytes), dense,
                values, first, bytes)

}  // namespace grundy
#endif
