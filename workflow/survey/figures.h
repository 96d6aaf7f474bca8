// The figures of heaps 0..N of a code, from the run of its standard form, whatever length that run has.
// Time: one period at most is read, however far it is extended; with a saltus, every heap.
#pragma once

#include <map>
#include <optional>

#include "kernels/sequence/value_source.h"
#include "workflow/store/summary.h"

namespace grundy {

struct Figures {
  Heap last_heap = 0;
  std::optional<Proof> proof;  // the run's, but with this code's own preperiod
  Value max_value = 0;
  Heap max_heap = 0;
  std::uint32_t signature = 0;
  std::optional<RareHeaps> rare;
  std::uint64_t lost_count = 0;
  std::optional<ApparentPeriod> apparent = {};  // at the run's last heap, and only where nothing is proved
  std::optional<Heap> outcome_period = {};
  std::optional<RecentValues> recent = {};  // only of an open game
};

// Whether the game has no proved period of either kind. One that has no figures has none.
inline bool is_open(const std::optional<Figures>& figures) { return !figures || !figures->proof; }

class FormFigures {
 public:
  // `values` gives the run's heaps and, with a period, all later ones. It must outlive this.
  FormFigures(const RunSummary& run, ValueSource& values, Heap to);

  // Of the game whose values are `shift` zeros and then the run's. It ends at `to`, or where the run's knowledge does.
  // It also ends with the run if a saltus would take the values past 2^22, since each value is counted.
  // It leaves out `recent`, which has to read values.
  Figures of(const Game& game, Heap shift) const;

  // Of that game, whether or not it is open.
  std::optional<RecentValues> recent(Heap shift);

 private:
  Heap form_size(Heap shift) const { return std::clamp<Heap>(to_ + 1 - shift, 0, statistics_.size); }

  ValueSource& values_;
  Heap to_;
  std::optional<Proof> proof_;
  std::optional<ApparentPeriod> apparent_;
  std::optional<Heap> outcome_period_;
  Statistics statistics_;  // of the form's heaps up to `to`; only its size, signature and values are kept up

  // By the first and the end of the heaps, as the form numbers them. Codes with different shifts often share one.
  std::map<std::pair<Heap, Heap>, std::optional<RecentValues>> recent_;
};

}  // namespace grundy
