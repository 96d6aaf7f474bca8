// Every heap by an arithmetic period, as far as the values stay within their limit.
// Memory: the values of the preperiod and of one period.
#pragma once

#include <vector>

#include "kernels/period/certificate.h"

namespace grundy {

inline constexpr Value kLargestValue = (Value{1} << 31) - 1;

class ArithmeticSource : public ValueSource {
 public:
  // Reads the heaps below preperiod + period from `base`.
  ArithmeticSource(ValueSource& base, const ArithmeticCertificate& proof);

  const ArithmeticCertificate& proof() const { return proof_; }

  // The heap before the first whose value is past kLargestValue.
  Heap last_known() const { return last_known_; }

  // Throws InputError past last_known(), as `read` does.
  void require(Heap heap) const;

  void read(Heap first, std::span<Value> values) override;

  // Up to last_known().
  Value at(Heap heap) const;

  // Ascending. Time: one pass over the values that are held.
  std::vector<Heap> heaps_with(Value value) const;

 private:
  ArithmeticCertificate proof_;
  std::vector<Value> held_;
  Heap last_known_ = kMaxHeap;
};

}  // namespace grundy
