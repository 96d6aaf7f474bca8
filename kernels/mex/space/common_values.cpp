#include "kernels/mex/space/common_values.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/space/common_values.cpp"
#include <hwy/foreach_target.h>

#include "kernels/mex/space/dense_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

void values_of_bytes(const DenseIndex& dense, const std::uint8_t* indices, Heap first, std::span<ShortValue> values) {
  for_each_vector(dense, first, std::ssize(values), [=](auto tag, const auto& lanes, Heap place) HWY_ATTR {
    const auto bytes = hn::LoadU(hn::Rebind<std::uint8_t, decltype(tag)>(), indices + place);
    hn::StoreU(lanes.common_value(hn::PromoteTo(tag, bytes)), tag, &values[place]);
  });
}

void values_of_shorts(const DenseIndex& dense, const ShortValue* indices, Heap first, std::span<ShortValue> values) {
  for_each_vector(dense, first, std::ssize(values), [=](auto tag, const auto& lanes, Heap place) HWY_ATTR {
    hn::StoreU(lanes.common_value(hn::LoadU(tag, indices + place)), tag, &values[place]);
  });
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(void, values_of_bytes,
                (const DenseIndex& dense, const std::uint8_t* indices, Heap first, std::span<ShortValue> values), dense,
                indices, first, values)
GRUNDY_DISPATCH(void, values_of_shorts,
                (const DenseIndex& dense, const ShortValue* indices, Heap first, std::span<ShortValue> values), dense,
                indices, first, values)

}  // namespace grundy
#endif
