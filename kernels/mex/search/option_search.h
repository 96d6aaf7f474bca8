// Searches the splits of several heaps, each for its own set of values, until none is left or its lowest is shown to be
// no option. The scan uses it to find a heap's value, and the witnesser to find what its sieve has left open.
//
// The search goes round the splits in tiles of 1,024 smaller parts. Values come in bursts, so it learns which tiles
// find the hard ones, and tries those first. Tiles that were never needed follow by depth, which keeps witnesses
// shallow. It keeps no copy of the history.
//
// The scan tries every tile. Witnessing tries only those that have found something lately. A value that they lack is
// then searched for alone, from the shallow end, and `note_find` credits the tile that has it.
#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "kernels/mex/search/split_filter.h"

namespace grundy {

struct Query {
  Heap heap = 0;
  ValueBits open;                      // below OpenValues::kLimit
  ValueBits absent = {};               // unless empty, it gains the open values that `search` has tried all splits for
  std::vector<Find>* finds = nullptr;  // as in OpenValues; `mark` tells nothing
};

class OptionSearch {
 public:
  struct Effort {
    Heap deepest = 0;  // no split that struck a value has a larger smaller part
    Heap splits = 0;   // about how many splits were tried
  };

  // Clears the open values that about `count` splits of each rest give: the likeliest, or all if there are no more. The
  // queries must ascend by heap, here and below.
  void mark(const SplitsInView& splits, std::span<const Query> queries, Heap count);

  // Clears open values that are options, until each query has no open value left or its lowest is no option.
  void search(const SplitsInView& splits, std::span<const Query> queries);

  // The same, but only among the tiles that have found something lately.
  void search_where_found(const SplitsInView& splits, std::span<const Query> queries);

  // Takes note that a search from the shallow end had to go as far as this smaller part.
  void note_find(Heap part);

  // The effort since the last call.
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
  ActiveHeaps active_;
  std::vector<std::uint8_t> flags_;
  std::vector<std::uint64_t> marked_;
  Effort effort_;
};

// Lends a search to each thread that needs one. Each search learns its own order of tiles.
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
