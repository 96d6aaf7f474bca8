// Storage that grows by realloc, which moves a large array by remapping its pages. A vector would copy it, and need
// twice the memory meanwhile.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace grundy {

template <class Item>
class GrowingArray {
 public:
  Item* data() const { return items_.get(); }
  std::ptrdiff_t capacity() const { return capacity_; }

  // Keeps the items that fit, and leaves new ones unset. Throws bad_alloc, with nothing changed.
  void reallocate(std::ptrdiff_t capacity) {
    void* const moved = std::realloc(items_.get(), capacity * sizeof(Item));
    if (moved == nullptr) throw std::bad_alloc();
    static_cast<void>(items_.release());
    items_.reset(static_cast<Item*>(moved));
    capacity_ = capacity;
  }

 private:
  std::unique_ptr<Item, void (*)(void*)> items_{nullptr, std::free};
  std::ptrdiff_t capacity_ = 0;
};

}  // namespace grundy
