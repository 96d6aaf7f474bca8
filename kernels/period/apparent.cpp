#include "kernels/period/apparent.h"

#include <algorithm>
#include <vector>

#include "kernels/period/repeats.h"

namespace grundy {
namespace {

constexpr Heap kMostHeaps = Heap{1} << 22;
constexpr Heap kShortestMatch = 16;

// The differences of neighbouring values, which an arithmetic period makes periodic.
class Steps : public ValueSource {
 public:
  explicit Steps(std::span<const Value> values) : values_(values) {}

  void read(Heap first, std::span<Value> values) override {
    for (Heap i = 0; i < std::ssize(values); ++i) values[i] = values_[first + i + 1] - values_[first + i];
  }

 private:
  std::span<const Value> values_;
};

}  // namespace

std::optional<ApparentPeriod> apparent_period(ValueSource& values, Range heaps) {
  heaps.first = std::max(heaps.first, heaps.end - kMostHeaps);
  if (heaps.size() <= kShortestMatch) return std::nullopt;
  std::vector<Value> last(heaps.size());
  values.read(heaps.first, last);
  Steps steps(last);
  const Heap end = heaps.size() - 1;

  // The longest match comes first, so that a short period inside a long one does not hide it.
  for (const Heap length : {end * 2 / 3, end / 2, end / 4, end / 8}) {
    if (length < kShortestMatch) break;
    const auto period = smallest_shift(steps, end, length, length / 2);
    if (!period || last[end] < last[end - *period]) continue;
    const Heap from = end - *period - match_length(steps, end, *period, end - *period);
    return ApparentPeriod{*period, last[end] - last[end - *period], heaps.first + from};
  }
  return std::nullopt;
}

}  // namespace grundy
