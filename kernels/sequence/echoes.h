// The echoes of a history: for each group of late rare heaps, a short window that far back, which slides with the run.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "kernels/mex/space/sparse_space.h"
#include "kernels/sequence/value_source.h"

namespace grundy {

// What the echoes must hold while `heaps` are proposed. None are needed if the view has all that.
Ranges echoes_for(const OctalRules& rules, const RareList& rare, HistoryView history, Range heaps);

class Echoes {
 public:
  // Each echo gets a source of its own, which it reads in ascending order.
  using Opener = std::function<std::unique_ptr<ValueSource>()>;

  // Holds exactly these heaps, and reads only those that are new. After an exception it holds none.
  void slide_to(const Ranges& wanted, const Opener& open);

  std::span<const Echo> view() const { return echoes_; }

 private:
  struct Window {
    Heap first = 0;
    std::vector<ShortValue> values;
    std::unique_ptr<ValueSource> source;

    Heap end() const { return first + std::ssize(values); }
  };

  std::vector<Window> windows_;
  std::vector<Echo> echoes_;
};

}  // namespace grundy
