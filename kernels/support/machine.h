// What the kernels size their tiles by.
#pragma once

#include <cstddef>
#include <vector>

#include <boost/align/aligned_allocator_adaptor.hpp>

namespace grundy {

// The widest vector of any target, and a cache line.
inline constexpr std::ptrdiff_t kLineBytes = 64;

// One core's data caches, as the system reports them, or typical sizes where it does not.
std::ptrdiff_t l1_bytes();
std::ptrdiff_t l2_bytes();

constexpr std::ptrdiff_t round_up(std::ptrdiff_t count, std::ptrdiff_t unit) {
  return (count + unit - 1) / unit * unit;
}

// A row length of at least `bytes`: an odd number of lines, so that rows do not share cache sets.
constexpr std::ptrdiff_t padded_row(std::ptrdiff_t bytes) { return round_up(bytes, kLineBytes) | kLineBytes; }

// For aligned items that are allocated again and again. A plain vector would get them from memalign, and glibc does not
// reuse such a block for the next of the same size: a long run would grow by a gigabyte.
template <class T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator_adaptor<std::allocator<T>, kLineBytes>>;

}  // namespace grundy
