#include "workflow/publish/figure_data.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/ranges.h>

#include "kernels/rules/rules.h"
#include "workflow/publish/run_search.h"
#include "workflow/run/wording.h"
#include "workflow/store/certificate_file.h"
#include "workflow/store/json_fields.h"

namespace grundy {
namespace {

constexpr Heap kMostScanned = Heap{1} << 27;  // heaps, in one search
constexpr std::size_t kMostMarks = 50'000;
constexpr Heap kMostDots = 20'000;  // a longer range is drawn as a density
constexpr int kDensityColumns = 320;
constexpr Heap kSampleHeaps = Heap{1} << 20;         // of a column, and of the spectrum
constexpr Heap kLongestDrawnPeriod = Heap{1} << 24;  // with its preperiod
constexpr Heap kMostListed = 2000;

// A list of millions is far lighter as text than as JSON.
std::string numbers_text(const auto& numbers) { return fmt::format("{}", fmt::join(numbers, " ")); }

Json marks_json(const std::function<void(const Found&)>& find) {
  std::vector<Heap> heaps;
  std::vector<Value> values;
  find([&](Heap heap, Value value) {
    heaps.push_back(heap);
    values.push_back(value);
  });
  return {numbers_text(heaps), numbers_text(values)};
}

class FigureData {
 public:
  explicit FigureData(RunReader& run) : run_(run), statistics_(run.statistics()) {}

  // The heaps that a bounded search of the stored values finds, and the first and last of each rare value.
  void find_rare_marks(Mask mask, Range heaps, const Found& found) {
    struct Enough {};
    std::map<Heap, Value> marks;
    Heap scanned = 0;
    SourceOf bounded([&](Heap first, std::span<Value> values) {
      if ((scanned += std::ssize(values)) > kMostScanned) throw Enough();
      run_.read(first, values);
    });
    try {
      for (const Range& stored : stored_within(heaps)) {
        find_heaps(statistics_, bounded, stored, is_rare_under(mask), [&](Heap heap, Value value) {
          if (marks.size() == kMostMarks) throw Enough();
          marks[heap] = value;
        });
      }
    } catch (const Enough&) {  // NOLINT(bugprone-empty-catch): the page says how many are marked
    }
    for (Value value = 0; value <= statistics_.max_value(); ++value) {
      const Occurrences& where = statistics_.values[value];
      for (const Heap heap : {where.first[0], where.first[1], where.last[0], where.last[1]}) {
        if (heaps.contains(heap) && !mask.is_common(heap, value)) marks[heap] = value;
      }
    }
    for (const auto& [heap, value] : marks) found(heap, value);
  }

  // By value: all the heaps, and the rare ones. Null for a part of the run that is long, or not stored.
  Json counts(Range heaps, const std::optional<RareHeaps>& rare) {
    std::vector<CountByParity> cells(statistics_.values.size());
    if (heaps.size() == statistics_.size) {
      std::ranges::transform(statistics_.values, cells.begin(), &Occurrences::count);
    } else if (heaps.size() <= kMostScanned && is_stored(heaps)) {
      read_in_pieces(run_, heaps, [&](Heap heap, std::span<const Value> values) {
        for (const Value value : values) ++cells.at(value)[heap++ & 1];
      });
    } else {
      return nullptr;
    }
    std::vector<std::uint64_t> all(cells.size()), of_rare(cells.size());
    for (Value value = 0; value < cells.size(); ++value) {
      for (const Heap parity : {0, 1}) {
        all[value] += cells[value][parity];
        if (rare && !rare->mask.is_common(parity, value)) of_rare[value] += cells[value][parity];
      }
    }
    return {numbers_text(all), numbers_text(of_rare)};
  }

  // The values themselves, or else columns of heaps with the weight of each bin of values.
  Json drawing(Range heaps, bool linear) {
    Json json = {{"heaps", {heaps.first, heaps.end}}};
    if (heaps.size() <= kMostDots && is_stored(heaps)) {
      json["values"] = numbers_text(values_of(heaps));
      return json;
    }
    const auto [low, high] =
        std::pair<double, double>(linear ? heaps.first : std::max<Heap>(heaps.first, 1), heaps.end);
    std::vector<Heap> edges{static_cast<Heap>(low)};
    for (int column = 1; edges.back() < heaps.end; ++column) {
      const double share = static_cast<double>(column) / kDensityColumns;
      const Heap spaced = std::llround(linear ? std::lerp(low, high, share) : low * std::pow(high / low, share));
      const Heap edge = column == kDensityColumns ? heaps.end : std::min(spaced, heaps.end);
      if (edge <= edges.back()) continue;
      json["columns"].push_back(weights({edges.back(), edge}));
      edges.push_back(edge);
    }
    json.update({{"edges", edges}, {"value_shift", statistics_.ranges.value_shift}});
    return json;
  }

  Json last_stored(Range heaps) {
    const Ranges stored = stored_within(heaps);
    if (stored.empty()) return nullptr;
    const Range last{std::max(stored.back().first, stored.back().end - kSampleHeaps), stored.back().end};
    return {last.first, numbers_text(values_of(last))};
  }

  // Null if the values before and in the period are too many, or not stored.
  Json period(const Proof& proof, Range heaps) {
    const Heap end = proof.preperiod + proof.period;
    if (end > kLongestDrawnPeriod || !is_stored({0, end})) return nullptr;
    if (heaps.size() == statistics_.size) heaps.end = std::min(heaps.end, end + proof.period);
    const auto exceptions = [&](const Found& found) { find_rows(run_, Table::kExceptions, {0, end}, found); };
    return {{"exceptions", marks_json(exceptions)},
            {"cycle", values_of({proof.preperiod, proof.preperiod + std::min(proof.period, kMostListed)})},
            {"drawing", drawing(heaps, true)}};
  }

 private:
  Ranges stored_within(Range heaps) const { return intersection(run_.stored(), {heaps}); }
  bool is_stored(Range heaps) const { return stored_within(heaps) == Ranges{heaps}; }

  std::vector<Value> values_of(Range heaps) {
    std::vector<Value> values(heaps.size());
    run_.read(heaps.first, values);
    return values;
  }

  // A column that is narrower than a range of the run's histograms is counted from stored values, where there are any.
  std::vector<double> weights(Range column) {
    const auto& [heap_shift, value_shift, rows] = statistics_.ranges;
    std::vector<double> weights((statistics_.max_value() >> value_shift) + 1);
    if (const Ranges stored = stored_within(column); column.size() >> heap_shift == 0 && !stored.empty()) {
      const Range sample{stored.front().first, std::min(stored.front().end, stored.front().first + kSampleHeaps)};
      for (const Value value : values_of(sample)) ++weights.at(value >> value_shift);
      return weights;
    }
    for (Heap row = column.first >> heap_shift; row <= (column.end - 1) >> heap_shift; ++row) {
      const Range heaps = heaps_of_row(statistics_, row);
      const double share = static_cast<double>(overlap(heaps, column).size()) / static_cast<double>(heaps.size());
      for (std::size_t bin = 0; bin < rows[row].size(); ++bin)
        weights[bin] += share * static_cast<double>(rows[row][bin]);
    }
    return weights;
  }

  RunReader& run_;
  const Statistics& statistics_;
};

}  // namespace

std::string figure_data(RunReader& run, Bounds bounds, bool linear) {
  const RunSummary summary = current_summary(run);
  const Range heaps{bounds.from.value_or(0), bounds.to.value_or(run.last_heap()) + 1};
  if (const Heap last = std::max(heaps.first, heaps.end - 1); last > run.last_heap()) {
    throw InputError("heap " + with_commas(last) + " is past the run, which goes to heap " +
                     with_commas(run.last_heap()));
  }
  const std::optional<RareHeaps> rare = summary.statistics.rare(run.game());
  const std::optional<Proof> plain = if_plain(summary.proof);
  const Heap stored = total_size(run.stored());
  FigureData data(run);
  const Json json = {{"summary", Json::parse(summary_json(summary))},
                     {"facts", summary_facts(summary, writer_of(run.folder()))},
                     {"theorem", plain ? theorem_name(plain->theorem) : ""},
                     {"stored", stored},
                     {"rare_heaps_recur", rare_heaps_recur(summary)},
                     {"records", marks_json([&](const Found& found) {
                        find_records(summary.statistics, {0, run.last_heap() + 1}, found);
                      })},
                     {"rare_marks", marks_json([&](const Found& found) {
                        if (rare) data.find_rare_marks(rare->mask, heaps, found);
                      })},
                     {"counts", data.counts(heaps, rare)},
                     {"drawing", data.drawing(heaps, linear)},
                     {"last_stored", data.last_stored(heaps)},
                     {"period", plain ? data.period(*plain, heaps) : Json()}};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace grundy
