#include "kernels/guide/split_hints.h"

#include "kernels/guide/engine_view.h"
#include "kernels/mex/witness/leftovers.h"

namespace grundy {
namespace {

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
      query.finds->push_back({*part, *part, 1});
    }
  }
}

}  // namespace

std::vector<Heap> SplitFinder::best_parts(const Scene& scene) {
  const Heap end = std::min(scene.depth, scene.heaps.first / 2);
  if (parts_.empty() || parts_.back() >= end || useful_.has_enough())
    parts_ = useful_.choose(scene.rules, end, scene.largest);
  return parts_;
}

std::vector<SplitHint> SplitFinder::search(const Scene& scene, Heap first, std::span<const OpenRow> rows) {
  const std::size_t words = rows.size() / 64 + 1;
  thread_local std::vector<std::uint64_t> sets;
  thread_local std::array<std::vector<Find>, kRowHeaps> finds;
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
    finds[place].clear();
    queries.push_back({first + place, std::span(sets).subspan(place * words, words), {}, &finds[place]});
    drop_unsplit_options(splits, queries.back());
  }
  if (queries.empty()) return {};
  searches_.lend([&](OptionSearch& search) {
    scene.classes ? search_likely_first(splits, queries, search) : search.search(splits, queries);
  });
  std::vector<SplitHint> found;
  std::vector<Find> lessons;
  const bool learns = !parts_.empty() && !useful_.has_enough();  // finds are of use only once some parts are marked
  for (const Query& query : queries) {
    for (const Find& find : *query.finds) found.push_back({query.heap, find.part});
    if (learns) lessons.insert(lessons.end(), query.finds->begin(), query.finds->end());
  }
  if (learns) useful_.note(lessons, kRowHeaps);
  return found;
}

}  // namespace grundy
