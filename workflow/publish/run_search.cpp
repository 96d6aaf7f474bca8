#include "workflow/publish/run_search.h"

#include <algorithm>

#include "kernels/period/periodic_source.h"
#include "kernels/rules/rules.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

constexpr Value kMostCountedValues = Value{1} << 27;

// Adds the range, which lies within the run, `times` over.
void add_counts(RunReader& run, Range heaps, std::uint64_t times, std::vector<std::uint64_t>& counts) {
  const Statistics& statistics = run.statistics();
  if (times == 0) return;
  if (heaps == Range{0, statistics.size}) {
    for (std::size_t value = 0; value < statistics.values.size(); ++value)
      counts[value] += times * statistics.values[value].total();
    return;
  }
  for (std::size_t row = 0; row < statistics.ranges.rows.size(); ++row) {
    const Range part = overlap(heaps, heaps_of_row(statistics, row));
    if (part == heaps_of_row(statistics, row) && statistics.ranges.value_shift == 0) {
      const std::vector<std::uint64_t>& bins = statistics.ranges.rows[row];
      for (std::size_t value = 0; value < bins.size(); ++value) counts.at(value) += times * bins[value];
    } else {
      read_in_pieces(run, part, [&](Heap first, std::span<const Value> values) {
        run.settings().go_on({"count"}, first - heaps.first, heaps.size());
        for (const Value value : values) counts.at(value) += times;
      });
    }
  }
}

// Those of the heaps that lie past the end of a run with a saltus.
void visit_by_saltus(RunReader& run, Range heaps, const Found& visit) {
  const Range later = if_saltus(run.summary().proof) ? overlap(heaps, {run.statistics().size, heaps.end}) : Range{};
  read_in_pieces(run, later, [&](Heap heap, std::span<const Value> values) {
    run.settings().go_on({"search"}, heap - later.first, later.size());
    for (const Value value : values) visit(heap++, value);
  });
}

// Of the heaps below `end`. With a saltus, it is in the run or in the last period.
Value largest_before(RunReader& run, Heap end) {
  Value largest = run.statistics().max_value();
  if (const auto proof = if_saltus(run.summary().proof)) {
    visit_by_saltus(run, {end - proof->period, end}, [&](Heap, Value value) { largest = std::max(largest, value); });
  }
  return largest;
}

// Also past the run's end, by its period.
void find_known_heaps(RunReader& run, Range heaps, const Wanted& wanted, const Found& found) {
  SourceOf watched([&](Heap first, std::span<Value> values) {
    run.settings().go_on({"search"}, first - heaps.first, heaps.size());
    run.read(first, values);
  });
  const Statistics& statistics = run.statistics();
  find_heaps(statistics, watched, heaps, wanted, found);
  if (recurs(run.summary(), wanted)) {
    scan_heaps(statistics, watched, overlap(heaps, {statistics.size, heaps.end}), wanted, found);
  }
}

void find_exceptions(RunReader& run, Range heaps, const Found& found) {
  const std::optional<Proof> proof = if_plain(run.summary().proof);
  if (!proof)
    throw InputError(shown(run.folder()) + (run.summary().proof
                                                ? " has a saltus, and exceptions are listed only without one"
                                                : " has proved no period, so it has no exceptions to list"));
  const std::unique_ptr<RunReader> again = run.another(run.settings());  // so that neither has to step back
  PeriodicSource periodic(*again, *proof);
  const Heap whole_periods = (proof->preperiod / proof->period + 1) * proof->period;
  const Range early = overlap(heaps, {0, proof->preperiod});
  std::vector<Value> expected;
  read_in_pieces(run, early, [&](Heap first, std::span<const Value> values) {
    run.settings().go_on({"search"}, first - early.first, early.size());
    expected.resize(values.size());
    periodic.read(first + whole_periods, expected);
    for (Heap i = 0; i < std::ssize(values); ++i) {
      if (values[i] != expected[i]) found(first + i, values[i]);
    }
  });
}

}  // namespace

std::vector<std::uint64_t> count_values(RunReader& run, Range heaps) {
  run.require(heaps.end - 1);
  const Heap size = run.statistics().size;
  const Value largest = largest_before(run, heaps.end);
  if (largest > std::max(kMostCountedValues, run.statistics().max_value())) {
    throw InputError("past the run's end, a histogram is limited to values up to " + with_commas(kMostCountedValues));
  }
  std::vector<std::uint64_t> counts(largest + std::size_t{1});
  add_counts(run, overlap(heaps, {0, size}), 1, counts);
  visit_by_saltus(run, heaps, [&](Heap, Value value) { ++counts[value]; });

  if (const auto proof = if_plain(run.summary().proof); proof && heaps.end > size) {
    const Range later = overlap(heaps, {size, heaps.end});
    const Range cycle{proof->preperiod, proof->preperiod + proof->period};
    const Heap start = cycle.first + (later.first - cycle.first) % proof->period;
    const Heap end = start + later.size() % proof->period;
    add_counts(run, cycle, later.size() / proof->period, counts);
    add_counts(run, overlap({start, end}, cycle), 1, counts);
    add_counts(run, overlap({start - proof->period, end - proof->period}, cycle), 1, counts);
  }
  while (!counts.empty() && counts.back() == 0) counts.pop_back();
  return counts;
}

void find_rare_heaps(RunReader& run, Mask mask, Range heaps, const Found& found) {
  const Wanted is_rare = is_rare_under(mask);
  find_known_heaps(run, heaps, is_rare, found);
  visit_by_saltus(run, heaps, [&](Heap heap, Value value) {
    if (is_rare(heap, value)) found(heap, value);
  });
}

void find_positions(RunReader& run, Value value, Range heaps, const Found& found) {
  run.require(heaps.end - 1);
  if (!if_saltus(run.summary().proof)) return find_known_heaps(run, heaps, has_value(value), found);
  for (const Heap heap : run.formula()->heaps_with(value)) {
    if (heaps.contains(heap)) found(heap, value);
  }
}

void find_rows(RunReader& run, Table table, Range heaps, const Found& found) {
  run.require(heaps.end - 1);
  if (table == Table::kRecords) {
    find_records(run.statistics(), heaps, found);
    Value largest = largest_before(run, heaps.first);
    return visit_by_saltus(run, heaps, [&](Heap heap, Value value) {
      if (value > largest) found(heap, largest = value);
    });
  }
  if (table == Table::kExceptions) return find_exceptions(run, heaps, found);
  if (table == Table::kZeros) return find_positions(run, 0, heaps, found);
  if (const auto rare = run.statistics().rare(run.game())) return find_rare_heaps(run, rare->mask, heaps, found);
  throw InputError("game " + brief_name(run.game().name()) +
                   " has no rare heaps to list: under every mask, over a quarter of heaps 0.." +
                   with_commas(run.last_heap()) + " are rare");
}

}  // namespace grundy
