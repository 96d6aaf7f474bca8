// What can be read without recomputing: an engine's prefix and window, and whatever a run has stored.
#pragma once

#include "kernels/sequence/engine.h"

namespace grundy {

class ResidentArchive : public Archive {
 public:
  // Both must outlive this. `store` may be null.
  ResidentArchive(const Engine& engine, Archive* store) : engine_(engine), store_(store) {}

  Ranges stored() const override;
  void read(Heap first, std::span<Value> values) override;

  // The first heap from this one on that the store lacks.
  Heap first_unstored(Heap from) const;

 private:
  const Engine& engine_;
  Archive* store_;
};

}  // namespace grundy
