#include "kernels/period/arithmetic_source.h"

#include <algorithm>

#include "grundy/errors.h"
#include "kernels/support/messages.h"

namespace grundy {

ArithmeticSource::ArithmeticSource(ValueSource& base, const ArithmeticCertificate& proof)
    : proof_(proof), held_(proof.preperiod + proof.period) {
  base.read(0, held_);
  for (Heap heap = proof.preperiod; heap < std::ssize(held_); ++heap) {
    const Heap periods = (Heap{kLargestValue} - held_[heap]) / proof.saltus + 1;
    if (periods < (kMaxHeap - heap) / proof.period)
      last_known_ = std::min(last_known_, heap + periods * proof.period - 1);
  }
}

void ArithmeticSource::require(Heap heap) const {
  if (heap <= last_known_) return;
  throw InputError("heap " + with_commas(heap) + " is too large: from heap " + with_commas(last_known_ + 1) +
                   " on, the values pass the limit of 2^31 - 1");
}

void ArithmeticSource::read(Heap first, std::span<Value> values) {
  require(first + std::ssize(values) - 1);
  for (Heap i = 0; i < std::ssize(values); ++i) {
    const bool follows = i >= proof_.period && first + i >= std::ssize(held_);
    values[i] = follows ? values[i - proof_.period] + proof_.saltus : at(first + i);
  }
}

Value ArithmeticSource::at(Heap heap) const {
  if (heap < std::ssize(held_)) return held_[heap];
  const Heap periods = (heap - proof_.preperiod) / proof_.period;
  return held_[heap - periods * proof_.period] + static_cast<Value>(periods) * proof_.saltus;
}

std::vector<Heap> ArithmeticSource::heaps_with(Value value) const {
  std::vector<Heap> heaps;
  for (Heap heap = 0; heap < std::ssize(held_); ++heap) {
    const Value rise = value - held_[heap];
    if (rise == 0 || (heap >= proof_.preperiod && held_[heap] < value && rise % proof_.saltus == 0)) {
      heaps.push_back(heap + rise / proof_.saltus * proof_.period);
    }
  }
  std::ranges::sort(heaps);
  return heaps;
}

}  // namespace grundy
