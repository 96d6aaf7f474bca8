// Address space that is held back while the kernels work, so that a run can still be saved when they have used up the
// rest. It is never touched. As the first of a sequence's sinks, it lets go before the others take in a batch.
#pragma once

#include <sys/mman.h>

#include <memory>
#include <new>

#include "kernels/sequence/sink.h"

namespace grundy {

class SpareMemory : public Sink {
 public:
  // Throws bad_alloc.
  void hold() {
    if (block_) return;
    void* const block = ::mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) throw std::bad_alloc();
    block_.reset(block);
  }
  void release() { block_.reset(); }

  Step prepare(const Block& /*block*/) override {
    return [this] { release(); };
  }

 private:
  static constexpr std::size_t kBytes = std::size_t{16} << 20;

  struct Unmap {
    void operator()(void* block) const { ::munmap(block, kBytes); }
  };

  std::unique_ptr<void, Unmap> block_;
};

}  // namespace grundy
