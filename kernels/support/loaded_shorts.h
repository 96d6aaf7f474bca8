// A load waits for the addresses of earlier stores. So a loop that stores where its loads say is slow, unless many of
// the loads come first. This holds them in few registers.
#pragma once

#include <cstdint>
#include <cstring>

namespace grundy {

class LoadedShorts {
 public:
  static constexpr int kCount = 32;

  explicit LoadedShorts(const std::uint16_t* shorts) {
#pragma GCC unroll 8
    for (int i = 0; i < kCount; i += 4) std::memcpy(&fours_[i / 4], shorts + i, sizeof fours_[0]);
  }

  // The loop over `i` should be unrolled.
  std::size_t operator[](int i) const { return fours_[i / 4] >> i % 4 * 16 & 0xffff; }

 private:
  std::uint64_t fours_[kCount / 4];
};

}  // namespace grundy
