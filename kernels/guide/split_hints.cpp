#include "kernels/guide/split_hints.h"

#include "kernels/guide/engine_view.h"
#include "kernels/mex/witness/leftovers.h"

namespace grundy {
namespace {

constexpr Heap kRunParts = 64;
constexpr Heap kRunStride = 2'654'435'761;  // a prime

// A search ends at a value that no split gives, so it is spared those that the other moves give.
void drop_unsplit_options(const SplitsInView& splits, const Query& query) {
  for_each_unsplit_option(splits.rules, splits.history, query.heap, [&](Value option) {
    if (option < 64 * query.open.size()) query.open[option / 64] &= ~(std::uint64_t{1} << option % 64);
  });
}

// What the likely tiles lack is searched for from the shallow end. The first value without a witness ends that.
void search_likely_first(const SplitsInView& splits, std::span<const Query> queries, OptionSearch& search) {
  search.search_where_found(splits, queries);
  for (const Query& query : queries) {
    for (Value value = lowest_of(query.open); value < 64 * query.open.size();
         value = lowest_of(query.open, value + 1)) {
      const std::optional<Heap> part = find_witness(splits.rules, splits.history, query.heap, value, 1, query.heap);
      if (!part) return;
      search.note_find(*part);
      query.parts->push_back(*part);
    }
  }
}

}  // namespace

std::vector<Heap> SplitFinder::best_parts(Heap count, Heap deepest) {
  const Heap runs = deepest / kRunParts + 1;
  finds_.resize(std::max(std::ssize(finds_), runs));
  std::vector<Heap> order(runs);
  for (Heap run = 0; run < runs; ++run) order[run] = run * kRunStride % runs;
  std::ranges::stable_sort(order, std::greater(), [&](Heap run) { return finds_[run]; });
  order.resize(std::min(runs, count / kRunParts + 1));
  std::ranges::sort(order);

  // A run that is marked finds nothing more, so it keeps its score. The others start again.
  std::vector<Heap> parts;
  for (Heap run = 0; run < runs; ++run) {
    const bool taken = std::ranges::binary_search(order, run);
    if (!taken) finds_[run] = 0;
    for (Heap part = run * kRunParts; taken && part < (run + 1) * kRunParts; ++part) parts.push_back(part);
  }
  return parts;
}

std::vector<SplitHint> SplitFinder::search(const Scene& scene, Heap first, std::span<const OpenRow> rows) {
  const std::size_t words = rows.size() / 64 + 1;
  thread_local std::vector<std::uint64_t> sets;
  thread_local std::array<std::vector<Heap>, kRowHeaps> parts;
  sets.assign(kRowHeaps * words, 0);
  std::array<bool, kRowHeaps> lacks{};
  for (std::size_t value = 0; value < rows.size(); ++value) {
    for_each_open(rows[value], [&](Heap place) {
      sets[place * words + value / 64] |= std::uint64_t{1} << value % 64;
      lacks[place] = true;
    });
  }
  const SplitsInView splits{scene.rules, history_of(scene), scene.heaps.end};
  std::vector<Query> queries;
  for (Heap place = 0; place < kRowHeaps; ++place) {
    if (!lacks[place]) continue;
    parts[place].clear();
    queries.push_back({first + place, std::span(sets).subspan(place * words, words), {}, &parts[place]});
    drop_unsplit_options(splits, queries.back());
  }
  if (queries.empty()) return {};
  searches_.lend([&](OptionSearch& search) {
    scene.classes ? search_likely_first(splits, queries, search) : search.search(splits, queries);
  });
  std::vector<SplitHint> found;
  for (const Query& query : queries) {
    for (const Heap part : *query.parts) found.push_back({query.heap, part});
  }
  const std::lock_guard lock(mutex_);
  for (const SplitHint& split : found) {
    if (split.part / kRunParts < std::ssize(finds_)) ++finds_[split.part / kRunParts];
  }
  return found;
}

}  // namespace grundy
