#include "workflow/survey/figures.h"

#include <algorithm>

namespace grundy {
namespace {

constexpr Heap kMostRise = Heap{1} << 22;

// Carries on `statistics`, whose heap 0 is the source's heap `origin`, until it has `size` heaps.
void read_on(Statistics& statistics, ValueSource& source, Heap origin, Heap size) {
  read_in_pieces(source, {origin + statistics.size, origin + size},
                 [&](Heap, std::span<const Value> values) { statistics.append(values); });
}

Statistics joined(const Statistics& head, const Statistics& tail) {
  Statistics both;
  both.size = head.size + tail.size;
  both.signature = join_signatures(head.signature, tail.signature, tail.size);
  both.values = head.values;
  both.values.resize(std::max(head.values.size(), tail.values.size()));
  for (std::size_t value = 0; value < tail.values.size(); ++value) {
    const Occurrences& added = tail.values[value];
    Occurrences& all = both.values[value];
    for (const int parity : {0, 1}) {
      if (added.count[parity] == 0) continue;
      const Heap moved = (head.size + parity) & 1;
      if (all.count[moved] == 0) all.first[moved] = head.size + added.first[parity];
      all.last[moved] = head.size + added.last[parity];
      all.count[moved] += added.count[parity];
    }
  }
  return both;
}

// Takes off the heaps from `size` on. Where that removes a value's last heap, `last` is not found again, and so lies
// past the end.
Statistics shortened(Statistics statistics, ValueSource& source, Heap size) {
  Statistics tail;
  read_on(tail, source, size, statistics.size - size);
  for (std::size_t value = 0; value < tail.values.size(); ++value) {
    Occurrences& all = statistics.values[value];
    for (const int parity : {0, 1}) {
      const Heap moved = (size + parity) & 1;
      all.count[moved] -= tail.values[value].count[parity];
      if (all.count[moved] == 0) all.first[moved] = all.last[moved] = -1;
    }
  }
  while (!statistics.values.empty() && statistics.values.back().total() == 0) statistics.values.pop_back();
  const Heap back = kSignatureCycle - tail.size % kSignatureCycle;
  statistics.signature = join_signatures(statistics.signature ^ tail.signature, 0, back);
  statistics.size = size;
  return statistics;
}

Statistics extended(Statistics statistics, ValueSource& source, Heap period, Heap size) {
  const Heap origin = statistics.size;
  Heap repeats = (size - origin) / period;
  Statistics remainder;
  read_on(remainder, source, origin, (size - origin) % period);
  Statistics cycles = remainder;
  if (repeats > 0) read_on(cycles, source, origin, period);
  for (; repeats > 0; repeats /= 2) {
    if (repeats & 1) statistics = joined(statistics, cycles);
    if (repeats > 1) cycles = joined(cycles, cycles);
  }
  return joined(statistics, remainder);
}

// Steps back in growing strides, since each step back may cost a recomputation from a waypoint.
Heap last_rare_before(Heap end, const Mask& mask, ValueSource& source) {
  for (Heap stride = 1024; end > 0; end -= stride, stride *= 2) {
    Heap found = -1;
    read_in_pieces(source, {std::max<Heap>(end - stride, 0), end}, [&](Heap first, std::span<const Value> values) {
      for (Heap i = 0; i < std::ssize(values); ++i) {
        if (!mask.is_common(first + i, values[i])) found = first + i;
      }
    });
    if (found >= 0) return found;
  }
  return -1;
}

auto after_zeros(ValueSource& form, Heap shift) {
  return SourceOf([&form, shift](Heap first, std::span<Value> values) {
    const Heap zeros = std::clamp<Heap>(shift - first, 0, std::ssize(values));
    std::ranges::fill(values.first(zeros), 0);
    if (zeros < std::ssize(values)) form.read(first + zeros - shift, values.subspan(zeros));
  });
}

}  // namespace

FormFigures::FormFigures(const RunSummary& run, ValueSource& values, Heap to)
    : values_(values), to_(to), proof_(run.proof), apparent_(run.proof ? std::nullopt : run.apparent) {
  if (const auto outcomes = run.outcomes ? run.outcomes : outcomes_of(run, values)) outcome_period_ = outcomes->period;
  if (run.recent) recent_[{recent_heaps(run.statistics.size).first, run.statistics.size}] = run.recent;
  const Heap size = to + 1;
  if (size > run.statistics.size) {
    statistics_ = if_plain(proof_) ? extended(run.statistics, values_, proof_->period, size) : run.statistics;
    if (if_saltus(proof_) && size / proof_->period <= kMostRise / proof_->saltus)
      read_on(statistics_, values_, 0, size);
  } else if (size > run.statistics.size / 2) {
    statistics_ = shortened(run.statistics, values_, size);
  } else {
    read_on(statistics_, values_, 0, size);
  }
}

Figures FormFigures::of(const Game& game, Heap shift) const {
  auto source = after_zeros(values_, shift);
  Statistics zeros;
  read_on(zeros, source, 0, std::min(shift, to_ + 1));
  const Statistics all = joined(zeros, shortened(statistics_, values_, form_size(shift)));

  Figures figures{all.size - 1,
                  proof_,
                  all.max_value(),
                  all.max_heap(),
                  all.signature,
                  all.rare(game),
                  all.values.front().total(),
                  apparent_,
                  outcome_period_};
  if (figures.apparent) figures.apparent->from += shift;
  if (figures.rare && figures.rare->last >= all.size) {
    figures.rare->last = last_rare_before(all.size, figures.rare->mask, source);
  }
  if (if_plain(figures.proof)) {  // no game with a saltus is shifted
    // The form's last exception, if it has one, is the game's too. Otherwise the zeros may fit the period.
    const Heap period = figures.proof->period;
    Heap& preperiod = figures.proof->preperiod;
    for (preperiod += shift; preperiod > 0 && preperiod <= shift && value_at(source, preperiod - 1 + period) == 0;) {
      --preperiod;
    }
  }
  return figures;
}

std::optional<RecentValues> FormFigures::recent(Heap shift) {
  const Range heaps = recent_heaps(std::min(shift + form_size(shift), to_ + 1));
  const std::pair key(heaps.first - shift, heaps.end - shift);
  auto source = after_zeros(values_, shift);
  if (!recent_.contains(key)) recent_[key] = recent_values(source, heaps.end);
  return recent_[key];
}

}  // namespace grundy
