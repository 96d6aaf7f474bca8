// What the checkers have in common.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "grundy/errors.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

// Something that a run states is false.
class Refuted : public Error {
 public:
  explicit Refuted(const std::string& message, std::optional<Heap> heap = std::nullopt) : Error(message), heap_(heap) {}

  // `right` is only a lower bound if it exceeds `stated`, since the checkers stop there.
  static Refuted wrong_value(Heap heap, Value stated, Value right);

  // The heap at which it was found.
  std::optional<Heap> heap() const { return heap_; }

 private:
  std::optional<Heap> heap_;
};

// "heaps 0..1,000".
std::string heaps_text(Range heaps);

// The CRC-32 of some values and then `values`, from that of the former.
std::uint32_t checksum(std::uint32_t earlier, std::span<const Value> values);

}  // namespace grundy
