// Ways to read proved values that may not be in memory.
#pragma once

#include <span>
#include <vector>

#include "kernels/support/ranges.h"

namespace grundy {

// One thread at a time may use a source.
class ValueSource {
 public:
  virtual ~ValueSource() = default;

  // Fills `values` with G(first), G(first + 1), ...
  virtual void read(Heap first, std::span<Value> values) = 0;
};

// A source that calls read(first, values).
template <class Read>
class SourceOf : public ValueSource {
 public:
  explicit SourceOf(Read read) : read_(std::move(read)) {}
  void read(Heap first, std::span<Value> values) override { read_(first, values); }

 private:
  Read read_;
};

inline Value value_at(ValueSource& source, Heap heap) {
  Value value = 0;
  source.read(heap, {&value, 1});
  return value;
}

// Calls take(first, values) for each piece of the range in turn.
template <class Take>
void read_in_pieces(ValueSource& source, Range heaps, Take&& take, Heap piece = Heap{1} << 18) {
  std::vector<Value> values;
  for (Heap first = heaps.first; first < heaps.end; first += piece) {
    values.resize(std::min(piece, heaps.end - first));
    source.read(first, values);
    take(first, std::span<const Value>(values));
  }
}

// A source that holds only some ranges: a run's stored values.
class Archive : public ValueSource {
 public:
  // A read must lie within one of them.
  virtual Ranges stored() const = 0;
};

}  // namespace grundy
