// The errors that the library tells apart, beyond the public ones.
#pragma once

#include <optional>

#include "grundy/errors.h"
#include "grundy/types.h"

namespace grundy {

// Nothing is lost: the same call may be made again.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

// Something that a run states is false. `heap` is where that was found.
class Refuted : public Error {
 public:
  explicit Refuted(const std::string& message, std::optional<Heap> heap = std::nullopt) : Error(message), heap_(heap) {}
  std::optional<Heap> heap() const { return heap_; }

 private:
  std::optional<Heap> heap_;
};

// The engine's two ways to one heap's value disagree.
class WrongValue : public Refuted {
 public:
  using Refuted::Refuted;
};

}  // namespace grundy
