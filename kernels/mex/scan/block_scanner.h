// The scan, for games whose rare heaps have not thinned out, or that have no sparse space at all.
//
// It takes a block of heaps, in groups. A split is far if both its parts lie before the block, and near otherwise. The
// far splits of different heaps are independent: marks on the most useful parts take most values, and each heap is
// searched for the lowest that it lacks. A sweep then adds the near splits and guesses each value, every group from the
// last guesses of the groups before it. Sweeps and searches take turns until no guess changes. A group stays with one
// rank, and ranks exchange only new guesses. Memory: the whole history.
//
// A group has 32 to 512 heaps, and a block one group for each thread. A sweep proves only a few hundred heaps, so long
// blocks need many sweeps. Groups therefore shrink, to keep a block within 1/96 of the history and eight times its
// square root. A team that is too large even for twice that length leaves some threads idle.
#pragma once

#include "kernels/mex/search/marked_parts.h"
#include "kernels/mex/search/useful_parts.h"
#include "kernels/support/growing_array.h"
#include "kernels/support/peers.h"

namespace grundy {

class BlockScanner {
 public:
  // `rules` must outlive this.
  explicit BlockScanner(const OctalRules& rules) : rules_(rules) {}

  // How many of these threads, of all ranks together, a block that starts here has work for.
  static int busy_members(Heap first, int members);

  // The most heaps that one call proves.
  static Heap block_heaps(Heap first, int members);

  // Proves a block of heaps from `first` on, at least one and none from `end` on, and returns where it stopped.
  // `values` is the whole history, with `largest` its largest value, and has room for two blocks or up to `end`.
  Heap prove_block(ShortValue* values, Heap first, Heap end, Value largest, const Share& share);

 private:
  // What is known of one heap's far splits, a bit for each value.
  struct Sets {
    ValueBits unreached;
    ValueBits absent;  // of those, the values that no far split gives: all were tried
    ValueBits wanted;  // what a search is working on
  };

  // A heap's guess is the lowest value that no split has given so far.
  struct Guess {
    std::int32_t place = 0;  // in the block
    ShortValue value = 0;
    std::uint16_t unsure = 0;  // 1 if a far split may yet give this value
  };

  void choose_parts(Heap own_heaps);
  bool is_sampled(Heap heap) const;
  std::vector<Range> own_groups(Range block, const Share& share) const;
  Sets sets_of(Heap heap);
  bool has_near_option(HistoryView history, Heap heap, Value option) const;
  void choose_wanted(Heap heap);
  void search_heaps(std::span<const Heap> heaps, bool first_turn, OptionSearch& search);
  void search_unsure(bool first_turn, int threads);
  void sweep_group(Range group, std::string& news);
  std::string new_guesses(const Share& share);
  Heap sweep(const Share& share);
  void take_turns(const Share& share);

  const OctalRules& rules_;
  SearchPool searches_;
  UsefulParts useful_;
  std::optional<MarkedParts> marked_;  // none while all splits are marked
  Heap choice_lasts_ = 0;              // these two count this rank's heaps
  Heap choice_served_ = 0;

  // The current block.
  ShortValue* values_ = nullptr;
  Heap first_ = 0;
  Heap proved_ = 0;
  Heap end_ = 0;
  Heap group_heaps_ = 0;
  Value largest_ = 0;
  Value bound_ = 0;                    // a power of two above every value before the block
  std::vector<std::uint16_t> unsure_;  // each heap's Guess::unsure; the guessed values are in `values_`
  Heap unsure_count_ = 0;
  std::vector<Range> own_groups_;  // this rank's groups, which are consecutive
  std::vector<std::string> news_;  // for each of them, the guesses that the last sweep changed
  GrowingArray<std::uint64_t> sets_;
};

}  // namespace grundy
