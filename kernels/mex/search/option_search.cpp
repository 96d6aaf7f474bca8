#include "kernels/mex/search/option_search.h"

#include <cmath>

namespace grundy {
namespace {

// Returns whether the heap's search is over at this step, and sets when to ask again. After the first round that is
// soon, since the lowest value may be found, and the next may have been wanted for longer.
bool is_done(ActiveHeap& heap, std::int32_t step, std::int32_t tiles, ValueClasses classes, ValueBits absent) {
  constexpr std::int32_t kLooksInRound = 32;
  if (heap.open->empty()) return true;
  const std::int32_t end = heap.open->lowest_wanted_from(classes) + tiles;
  heap.due = std::min(end, std::max(tiles, step + tiles / kLooksInRound));
  if (step < end) return false;
  if (!absent.empty()) heap.open->add_wanted_since(step - tiles, classes, absent);
  return true;
}

}  // namespace

bool OptionSearch::comes_first(Tile a, Tile b) { return std::tie(b.score, a.number) < std::tie(a.score, b.number); }

void OptionSearch::add_tiles(Heap end_part) {
  while (std::ssize(tiles_) * kTileSplits + 1 < end_part + kMostSkew)
    tiles_.push_back({static_cast<std::int32_t>(tiles_.size()), 0});
}

// Adds the tiles that these queries need. If the history has become shorter, the tiles beyond it stay in the order, and
// hold no splits.
void OptionSearch::add_tiles(const SplitsInView& splits, std::span<const Query> queries) {
  add_tiles(splits.end_part(queries.back().heap - splits.rules.leave_two.front()));
}

Heap OptionSearch::scoring_tiles() const {
  return std::ranges::partition_point(tiles_, [](Tile tile) { return tile.score > 0; }) - tiles_.begin();
}

void OptionSearch::mark(const SplitsInView& splits, std::span<const Query> queries, Heap count) {
  constexpr Heap kShortestRun = 32;
  add_tiles(splits, queries);
  const Heap wanted_runs = std::max(std::min(scoring_tiles(), count / kShortestRun), count / kTileSplits + 1);
  const Heap runs = std::min(std::ssize(tiles_), wanted_runs);
  const Heap run = count / std::max<Heap>(runs, 1);
  const bool all = count + 1 >= splits.end_part(queries.back().heap - splits.rules.leave_two.front());

  const std::vector<Heap>& removals = splits.rules.leave_two;
  marked_.resize(std::ranges::max(queries, {}, [](const Query& query) { return query.open.size(); }).open.size());
  flags_.resize(std::size_t{1} << 16);  // any split may mark, but only those that are asked about are cleared and read
  for (Heap rest = queries.front().heap - removals.back(); rest <= queries.back().heap - removals.front(); ++rest) {
    const Range parts{splits.first_part(rest), splits.end_part(rest)};
    bool marked = false;
    for (auto query = std::ranges::lower_bound(queries, rest + removals.front(), {}, &Query::heap);
         parts.size() > 0 && query != queries.end() && query->heap <= rest + removals.back(); ++query) {
      if (!std::ranges::binary_search(removals, query->heap - rest)) continue;
      if (!std::exchange(marked, true)) {
        std::fill_n(flags_.begin(), 64 * marked_.size(), 0);
        for (Heap i = 0; i < (all ? 1 : runs); ++i) {
          const Heap first = tiles_[i].number * kTileSplits + 1;
          const Range some = all ? parts : overlap(parts, {first, first + run});
          if (some.size() <= 0) continue;
          mark_splits(flags_.data(), splits.history, rest, some.first, some.end);
          effort_.deepest = std::max(effort_.deepest, some.end - 1);
        }
        pack_flags(flags_.data(), marked_);
      }
      clear_all_of(query->open, marked_);
    }
  }
}

void OptionSearch::search(const SplitsInView& splits, std::span<const Query> queries) {
  add_tiles(splits, queries);
  go_round(splits, queries, std::ssize(tiles_));
}

void OptionSearch::search_where_found(const SplitsInView& splits, std::span<const Query> queries) {
  go_round(splits, queries, scoring_tiles());
}

void OptionSearch::note_find(Heap part) {
  add_tiles(part + 1);
  // The tile that has the part depends on the heap's skew.
  for (Heap number = (part - 1) / kTileSplits; number <= (part - 1 + kMostSkew) / kTileSplits; ++number) {
    const auto tile = std::ranges::find(tiles_, number, &Tile::number);
    tile->score += static_cast<float>(scoring_tiles() + 1);
    std::rotate(std::upper_bound(tiles_.begin(), tile, *tile, comes_first), tile, tile + 1);
  }
}

void OptionSearch::go_round(const SplitsInView& splits, std::span<const Query> queries, Heap tiles) {
  constexpr float kLeastScore = 1e-6F;
  constexpr float kKeptPerHeap = 0.995F;
  if (tiles == 0) return;
  const ValueClasses classes = filter_classes();
  active_.narrow = std::ranges::all_of(queries, [&](const Query& query) { return classes.suffice_for(query.open); });
  heaps_.clear();
  heaps_.reserve(queries.size());
  active_.heaps.clear();
  for (const Query& query : queries) {
    if (!heaps_.emplace_back(query.open, classes).empty())
      active_.heaps.push_back({query.heap, &heaps_.back(), static_cast<std::int32_t>(tiles)});
    heaps_.back().finds = query.finds;
  }
  active_.among = {queries.front().heap, queries.back().heap + 1};
  std::ranges::stable_sort(active_.heaps, {},
                           [lanes = filter_lanes()](const ActiveHeap& each) { return each.heap & (lanes - 1); });
  const float kept = std::pow(kKeptPerHeap, static_cast<float>(active_.heaps.size()));
  std::int32_t step = 0;
  for (; !active_.heaps.empty(); ++step) {
    Tile& tile = tiles_[step % tiles];
    const TileFinds finds = filter_tile(splits, tile.number, step, active_);
    if (step < tiles) tile.score = kept * tile.score < kLeastScore ? 0 : kept * tile.score;
    tile.score += static_cast<float>(finds.steps);
    effort_.deepest = std::max(effort_.deepest, finds.deepest);
    effort_.splits += std::ssize(active_.heaps) * std::ssize(splits.rules.leave_two) * kTileSplits;
    std::erase_if(active_.heaps, [&](ActiveHeap& each) {
      return each.due <= step + 1 && is_done(each, step + 1, static_cast<std::int32_t>(tiles), classes,
                                             queries[each.open - heaps_.data()].absent);
    });
  }
  if (step == 0) return;
  const auto unvisited = tiles_.begin() + std::min<Heap>(step, tiles);
  std::sort(tiles_.begin(), unvisited, comes_first);
  const auto in_place = std::upper_bound(unvisited, tiles_.end(), unvisited[-1], comes_first);
  std::inplace_merge(tiles_.begin(), unvisited, in_place, comes_first);
}

std::unique_ptr<OptionSearch> SearchPool::take() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return std::make_unique<OptionSearch>();
  std::unique_ptr<OptionSearch> search = std::move(idle_.back());
  idle_.pop_back();
  return search;
}

}  // namespace grundy
