// What the kernels size their tiles by.
#pragma once

#include <cstddef>
#include <new>
#include <vector>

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

template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{kLineBytes};

  LineAllocator() = default;
  template <class U>
  explicit LineAllocator(const LineAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), kAlignment)); }
  void deallocate(T* items, std::size_t /*count*/) { ::operator delete(items, kAlignment); }
  friend bool operator==(const LineAllocator&, const LineAllocator&) = default;
};

template <class T>
using AlignedVector = std::vector<T, LineAllocator<T>>;

}  // namespace grundy
