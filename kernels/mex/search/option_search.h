// Searches the splits of several heaps, each for its own set of values, until none is left or its lowest is shown to be
// no option. The scan finds a heap's value so, and the witnessers what their pivots leave.
//
// A few splits are marked one by one. Then the search goes round the tiles of splits. Values come in bursts, so it
// learns which tiles find the hard ones, and tries those first. Tiles that were never needed follow by depth, which
// keeps witnesses shallow. It keeps no copy of the history.
#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "kernels/mex/search/split_filter.h"

namespace grundy {

struct Query {
  Heap heap = 0;
  ValueBits open;         // below OpenValues::kLimit
  ValueBits absent = {};  // unless empty, it gains the open values that `search` has tried all splits for
};

class OptionSearch {
 public:
  struct Effort {
    Heap deepest = 0;  // no split that struck a value has a larger smaller part
    Heap splits = 0;   // roughly, that were tried
  };

  // Clears the open values that a sample of the splits gives, enough for most values up to `largest`. True if the
  // sample was all of them. Queries ascend, here and below.
  bool mark(const SplitsInView& splits, std::span<const Query> queries, Value largest);

  // Clears open values that are options, until each query has none or its lowest is none.
  void search(const SplitsInView& splits, std::span<const Query> queries);

  // The same, but only among the tiles that have found something lately.
  void search_where_found(const SplitsInView& splits, std::span<const Query> queries);

  // Takes note that a search from the shallow end had to go as far as this smaller part.
  void note_find(Heap part);

  // Since the last call.
  Effort take_effort() { return std::exchange(effort_, {}); }

 private:
  struct Tile {
    std::int32_t number;
    float score;  // what it has found lately, with more for a value that other tiles had missed
  };

  static bool comes_first(Tile a, Tile b);
  void add_tiles(Heap end_part);
  void add_tiles(const SplitsInView& splits, std::span<const Query> queries);
  Heap scoring_tiles() const;
  void go_round(const SplitsInView& splits, std::span<const Query> queries, Heap tiles);

  std::vector<Tile> tiles_;  // by falling score, then by number
  std::vector<OpenValues> heaps_;
  std::vector<OpenValues*> active_;
  std::vector<std::uint8_t> flags_;
  std::vector<std::uint64_t> marked_;
  Effort effort_;
};

// Searches for any number of threads. Each learns on its own.
class SearchPool {
 public:
  template <class Work>
  void lend(const Work& work) {
    std::unique_ptr<OptionSearch> search = take();
    work(*search);
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(search));
  }

 private:
  std::unique_ptr<OptionSearch> take();

  std::mutex mutex_;
  std::vector<std::unique_ptr<OptionSearch>> idle_;
};

}  // namespace grundy
