// A wrong bit here would pass for a witness, which no comparison of values need show.
#include "kernels/mex/witness/bit_planes.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/mex/reference.h"

namespace grundy {
namespace {

TEST(BitPlanes, ClearExactlyTheHeapsThatHaveTheValue) {
  constexpr Heap kHeaps = kTileHeaps;
  std::mt19937 random(5);
  for (const int bits : {1, 5, 8, 9, 16}) {
    std::vector<ShortValue> values(kHeaps - 77);
    for (ShortValue& value : values) value = random() % (1 << bits);
    const ValuePair wanted{values[100], values[201]};
    on_every_target([&](const std::string& target) {
      BitRows slices;
      slices.reshape(bits, BitRows::stride_for(kHeaps));
      slice_values(values, kHeaps, slices);
      std::vector<std::uint8_t> plane(kHeaps / 8);
      cut_plane(slices, kHeaps, wanted, plane.data());
      int wrong = 0;
      for (Heap heap = 0; heap < std::ssize(values); ++heap) {
        const auto bit_of = [&](const std::uint8_t* row) { return row[heap / 8] >> heap % 8 & 1; };
        for (int bit = 0; bit < bits; ++bit) wrong += bit_of(slices[bit]) ^ (values[heap] >> bit & 1);
        wrong += bit_of(plane.data()) ^ (values[heap] == wanted[heap % 2] ? 0 : 1);
      }
      EXPECT_EQ(wrong, 0) << bits << " bits on " << target;
    });
  }
}

}  // namespace
}  // namespace grundy
