#include "kernels/period/periodic_source.h"

#include <algorithm>

namespace grundy {
namespace {

constexpr Heap kLongestHeld = Heap{1} << 22;
constexpr Heap kShortestHeld = 4096;  // a short period is held many times over, to be copied in long pieces
constexpr Heap kCountedAtOnce = Heap{1} << 20;

}  // namespace

PeriodicSource::PeriodicSource(ValueSource& base, Heap period, Heap preperiod)
    : base_(base), period_(period), preperiod_(preperiod) {}

void PeriodicSource::read(Heap first, std::span<Value> values) {
  const Heap early = std::clamp<Heap>(preperiod_ - first, 0, std::ssize(values));
  if (early > 0) base_.read(first, values.first(early));
  if (early < std::ssize(values)) read_cycle(first + early, values.subspan(early));
}

void PeriodicSource::read_cycle(Heap first, std::span<Value> values) {
  if (cycle_.empty() && period_ <= kLongestHeld) {
    std::vector<Value> cycle((kShortestHeld + period_ - 1) / period_ * period_);
    base_.read(preperiod_, std::span(cycle).first(period_));
    for (Heap i = period_; i < std::ssize(cycle); ++i) cycle[i] = cycle[i - period_];
    cycle_ = std::move(cycle);
  }
  const Heap length = cycle_.empty() ? period_ : std::ssize(cycle_);
  for (Heap offset = ((first - preperiod_) % period_ + period_) % period_; !values.empty(); offset = 0) {
    const Heap count = std::min(length - offset, std::ssize(values));
    if (cycle_.empty()) {
      base_.read(preperiod_ + offset, values.first(count));
    } else {
      std::copy_n(cycle_.begin() + offset, count, values.begin());
    }
    values = values.subspan(count);
  }
}

Heap PeriodicSource::count_exceptions() {
  Heap exceptions = 0;
  std::vector<Value> expected;
  read_in_pieces(
      base_, {0, preperiod_},
      [&](Heap first, std::span<const Value> actual) {
        expected.resize(actual.size());
        read_cycle(first, expected);
        for (std::size_t i = 0; i < actual.size(); ++i) exceptions += actual[i] != expected[i] ? 1 : 0;
      },
      kCountedAtOnce);
  return exceptions;
}

}  // namespace grundy
