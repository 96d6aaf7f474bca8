#include "kernels/mex/slots/late_terms.h"

#include <boost/container/static_vector.hpp>

namespace grundy {

void mark_late_terms(const OctalRules& rules, const RareList& rare, HistoryView history, Heap first,
                     const std::function<void(std::span<const SlotTerm>, IndexBytes)>& mark) {
  constexpr Heap kTermsAtOnce = 16;
  constexpr Heap kLength = (kTermsAtOnce + 1) * kSlotHeaps;  // a write may run on to the end of a vector
  alignas(kLineBytes) std::uint8_t forms[2][kLength];
  alignas(kLineBytes) ShortValue whole[kLength];
  const IndexBytes bytes{forms[0], forms[1], whole};
  boost::container::static_vector<SlotTerm, kTermsAtOnce> terms;
  const DenseIndex dense(rare.mask);

  for (Heap i = rare.early_count(); i < rare.count(); ++i) {
    for (const Heap removed : rules.leave_two) {
      const Heap source = first - removed - rare.heaps[i];
      const Range sources{std::max<Heap>(source, 1), source + kSlotHeaps};
      if (sources.size() <= 0) continue;
      const Heap place = std::ssize(terms) * kSlotHeaps;
      if (source < sources.first) (bytes + place).blank(sources.first - source);
      write_index_bytes(dense, std::span(history.far(sources), sources.size()), sources.first,
                        bytes + place + (sources.first - source));
      terms.emplace_back(-place, dense.of(rare.values[i]));
      if (terms.size() < kTermsAtOnce) continue;
      mark({terms.data(), terms.size()}, bytes);
      terms.clear();
    }
  }
  mark({terms.data(), terms.size()}, bytes);
}

}  // namespace grundy
