#include "kernels/sequence/echoes.h"

#include <utility>

#include "kernels/mex/propose/proposer.h"

namespace grundy {

Ranges echoes_for(const OctalRules& rules, const RareList& rare, HistoryView history, Range heaps) {
  // A read that begins or ends among the forgotten heaps is served whole by one echo.
  const Range readable{std::max<Heap>(history.prefix_end - Echo::kLongestRead, 0),
                       history.window_first + Echo::kLongestRead};
  std::vector<Range> wanted;
  for (const Heap part : std::span(rare.heaps).subspan(rare.early_count())) {
    const Range others{std::max<Heap>(heaps.first - part - rules.leave_two.back(), 0),
                       heaps.end + 2 * Proposer::kMostOverrun - part};
    if (!history.shows(others.first, others.end)) wanted.push_back(overlap(others, readable));
  }
  return joined(std::move(wanted));
}

void Echoes::slide_to(const Ranges& wanted, const Opener& open) {
  echoes_.clear();
  std::vector<Window> earlier = std::exchange(windows_, {});
  std::vector<Window> windows;
  for (auto old = earlier.begin(); const Range& heaps : wanted) {
    while (old != earlier.end() && old->end() < heaps.first) ++old;
    const bool slides = old != earlier.end() && old->first <= heaps.first;
    Window& window = windows.emplace_back(slides ? std::move(*old++) : Window{heaps.first, {}, open()});
    window.values.erase(window.values.begin(), window.values.begin() + (heaps.first - window.first));
    window.first = heaps.first;
    window.values.reserve(heaps.size());
    read_in_pieces(*window.source, {window.end(), heaps.end}, [&](Heap /*first*/, std::span<const Value> values) {
      window.values.insert(window.values.end(), values.begin(), values.end());
    });
  }
  windows_ = std::move(windows);
  for (std::size_t i = 0; i < wanted.size(); ++i) echoes_.push_back({wanted[i], windows_[i].values.data()});
}

}  // namespace grundy
