#include "kernels/support/machine.h"

#include <unistd.h>

#include <algorithm>

namespace grundy {
namespace {

// Small enough to be safe on any current processor.
constexpr std::ptrdiff_t kLeastL1 = std::ptrdiff_t{32} << 10;
constexpr std::ptrdiff_t kLeastL2 = std::ptrdiff_t{256} << 10;

}  // namespace

#ifdef _SC_LEVEL1_DCACHE_SIZE
std::ptrdiff_t l1_bytes() {
  static const auto bytes = std::max<std::ptrdiff_t>(sysconf(_SC_LEVEL1_DCACHE_SIZE), kLeastL1);
  return bytes;
}

std::ptrdiff_t l2_bytes() {
  static const auto bytes = std::max<std::ptrdiff_t>(sysconf(_SC_LEVEL2_CACHE_SIZE), kLeastL2);
  return bytes;
}
#else
std::ptrdiff_t l1_bytes() { return kLeastL1; }
std::ptrdiff_t l2_bytes() { return kLeastL2; }
#endif

}  // namespace grundy
