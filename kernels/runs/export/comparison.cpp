#include "kernels/runs/export/comparison.h"

#include <algorithm>
#include <numeric>

#include "kernels/runs/text/listing.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

// Listed values are sorted in batches of this many, since a run is quick to read only upwards.
constexpr std::size_t kBatchValues = std::size_t{1} << 20;

constexpr Heap kPieceHeaps = Heap{1} << 18;
constexpr std::size_t kEnoughForHint = 64;

// Listed heaps this close are read in one go.
constexpr Heap kWidestGap = 1024;

std::optional<Difference> first_difference(RunReader& run, std::vector<ListedValue>& batch) {
  if (!std::ranges::is_sorted(batch, {}, &ListedValue::heap)) std::ranges::stable_sort(batch, {}, &ListedValue::heap);
  std::vector<Value> values;
  for (auto listed = batch.begin(); listed != batch.end();) {
    const Heap first = listed->heap;
    auto end = listed + 1;
    while (end != batch.end() && end->heap - end[-1].heap <= kWidestGap && end->heap - first < kPieceHeaps) ++end;
    values.resize(end[-1].heap - first + 1);
    run.read(first, values);
    for (; listed != end; ++listed) {
      const Value value = values[listed->heap - first];
      if (value != listed->value) return Difference{listed->heap, value, listed->value, listed->line};
    }
  }
  return std::nullopt;
}

// Choosing the start that agrees would hide the commonest mistake, a list that is off by one. So it only hints.
[[noreturn]] void ask_for_first_heap(RunReader& run, const std::string& name, const std::vector<Value>& listed) {
  std::vector<Value> ours(std::min(std::ssize(listed), run.last_known()) + 1);
  run.read(0, ours);

  const auto agrees_from = [&](std::ptrdiff_t first) {
    const std::ptrdiff_t count = std::min(std::ssize(listed), std::ssize(ours) - first);
    return count > 0 && std::equal(listed.begin(), listed.begin() + count, ours.begin() + first);
  };
  const std::string from = setting_text("from");
  const std::string hint = " (its first values fit " + from + (agrees_from(0) ? " 0)" : " 1)");
  throw InputError(name + " has values but no heaps; give the heap of its first value with " + from +
                   (agrees_from(0) != agrees_from(1) ? hint : ""));
}

// Runs that agree from `from` up to this heap agree on all later ones. By the theorem of Fine and Wilf, sequences with
// the periods p and q are equal once p + q - gcd(p, q) terms in a row are. A run's own heaps are all compared, since
// readers get those as they are stored.
Heap deciding_end(const RunSummary& run, const RunSummary& other, Heap from) {
  if (!run.period || !other.period) return kMaxHeap + 1;
  const Heap p = run.period->period;
  const Heap q = other.period->period;
  return std::max({from, run.last_heap(), other.last_heap()}) + (p + q - std::gcd(p, q));
}

}  // namespace

Comparison compare_runs(RunReader& run, RunReader& other, Heap from, std::optional<Heap> to) {
  const Heap computed = std::max({run.last_heap(), other.last_heap(), from});
  const Heap last = to.value_or(std::max(from, std::min({computed, run.last_known(), other.last_known()})));
  run.require(last);
  other.require(last);

  Comparison result{last - from + 1, from, last, to ? 0 : std::max<Heap>(0, other.last_heap() - last), std::nullopt};
  std::vector<Value> ours;
  std::vector<Value> theirs;
  const Heap end = std::min(last + 1, deciding_end(run.summary(), other.summary(), from));
  for (Heap first = from; first < end && !result.difference; first += kPieceHeaps) {
    run.settings().report({"compare", true}, first - from, end - from);
    ours.resize(std::min(kPieceHeaps, end - first));
    theirs.resize(ours.size());
    run.read(first, ours);
    other.read(first, theirs);
    const auto [mine, its] = std::ranges::mismatch(ours, theirs);
    if (mine != ours.end()) result.difference = {first + (mine - ours.begin()), *mine, *its, 0};
  }
  return result;
}

Comparison compare_listing(RunReader& run, const Path& file, std::optional<Heap> from, std::optional<Heap> to) {
  TextInput input(file);
  const Range bounds{from.value_or(0), to.value_or(kMaxHeap) + 1};
  run.require(to.value_or(bounds.first));
  const Heap last_known = run.last_known();

  Comparison result;
  std::vector<ListedValue> batch;
  const auto check_batch = [&] {
    if (const auto difference = first_difference(run, batch)) result.difference = difference;
    batch.clear();
  };
  std::vector<Value> unplaced;
  const TakeListed take = [&](ListedValue listed) {
    if (!listed.heap_stated && !from) {
      unplaced.push_back(listed.value);
      if (unplaced.size() == kEnoughForHint) ask_for_first_heap(run, input.name(), unplaced);
      return;
    }
    if (!listed.heap_stated) listed.heap += bounds.first;
    if (!bounds.contains(listed.heap)) return;
    if (listed.heap > last_known) {
      ++result.unchecked;
      return;
    }
    ++result.shared;
    result.first_heap = std::min(result.first_heap, listed.heap);
    result.last_heap = std::max(result.last_heap, listed.heap);
    if (!result.difference || listed.heap < result.difference->heap) batch.push_back(listed);
    if (batch.size() == kBatchValues) check_batch();
  };
  Listing listing(input, take);
  read_listing(listing);
  if (!unplaced.empty()) ask_for_first_heap(run, input.name(), unplaced);
  check_batch();

  if (result.shared == 0) {
    throw InputError(input.name() + " has no value to compare among heaps " + with_commas(bounds.first) + ".." +
                     with_commas(std::min(bounds.end - 1, last_known)) +
                     (result.unchecked > 0 ? ", which is as far as the run goes" : ""));
  }
  return result;
}

}  // namespace grundy
