#include "kernels/mex/witness/leftovers.h"

#include "kernels/mex/cost_model.h"
#include "kernels/mex/space/split_search.h"

namespace grundy {

std::optional<Heap> find_witness(const OctalRules& rules, HistoryView history, Heap heap, Value option, Heap from,
                                 Heap to) {
  // The digits take turns, in growing stretches, so that the witness is nearly the shallowest.
  for (to = std::min(to, std::min(heap / 2, history.depth(heap)) + 1); from < to;) {
    const Heap next = std::min(to, 2 * from + 1024);
    for (const Heap removed : rules.leave_two) {
      const Heap rest = heap - removed;
      const Heap count = std::min({next - 1, last_part(rules, rest), history.depth(rest)}) + 1 - from;
      if (count <= 0) continue;
      assert(history.shows(from, from + count) && history.shows(rest - from - count + 1, rest));
      const Heap found = find_split(history.at(from), history.at(rest - from), count, static_cast<ShortValue>(option));
      if (found < count) return from + found;
    }
    from = next;
  }
  return std::nullopt;
}

void Witnessed::append(const Witnessed& next) {
  proved_end = next.proved_end;
  lacking = next.lacking;
  largest = std::max(largest, next.largest);
  deepest = std::max(deepest, next.deepest);
  searches += next.searches;
  search_cycles += next.search_cycles;
}

Leftovers::Leftovers(const OctalRules& rules, HistoryView history, Heap first, const std::atomic<Heap>& wrong_from,
                     OptionSearch& search)
    : rules_(rules), history_(history), wrong_from_(wrong_from), search_(search) {
  found.proved_end = first;
}

ValueBits Leftovers::open_values(Heap heap) {
  const std::size_t place = heap - found.proved_end;
  const std::size_t words = history_[heap] / 64 + 1;
  if (place >= set_ends_.size()) set_ends_.resize(place + 1);
  if (set_ends_[place] == 0) {
    heaps_.push_back(heap);
    words_.resize(words_.size() + words);
    set_ends_[place] = words_.size();
  }
  return std::span(words_).subspan(set_ends_[place] - words, words);
}

bool Leftovers::settle(Heap end) {
  std::ranges::sort(heaps_);
  std::vector<Query> queries;
  for (const Heap heap : heaps_) {
    const ValueBits open = open_values(heap);
    for_each_unsplit_option(rules_, history_, heap, [&](ShortValue option) {
      if (option < history_[heap]) open[option / 64] &= ~(std::uint64_t{1} << option % 64);
    });
    queries.push_back({heap, open});
  }

  Heap proved_end = end;
  for (auto next = queries.begin(); next != queries.end() && proved_end == end;) {
    const std::span near(next, std::ranges::lower_bound(queries, next->heap + kMostHeapsApart, {}, &Query::heap));
    next += std::ssize(near);
    search_together({rules_, history_, end}, near);

    // The heaps are taken in order, since after the first that fails the later proposals mean nothing.
    const auto failed = std::ranges::find_if_not(near, [&](const Query& query) { return search_alone(query); });
    if (failed != near.end()) proved_end = failed->heap;
  }

  const OptionSearch::Effort effort = search_.take_effort();
  found.deepest = std::max(found.deepest, effort.deepest);
  found.search_cycles += cost::kFilteredSplit * effort.splits;
  found.largest =
      std::max<Value>(found.largest, largest_of(history_.at(found.proved_end), proved_end - found.proved_end));
  found.proved_end = proved_end;
  heaps_.clear();
  set_ends_.clear();
  words_.clear();
  return proved_end == end;
}

void Leftovers::search_together(const SplitsInView& splits, std::span<const Query> queries) {
  std::vector<Query> in_range;
  for (const Query& query : queries) {
    const Value proposal = history_[query.heap];
    if (proposal >= OpenValues::kLimit) continue;
    in_range.push_back(query);
    Value count = 0;
    for (const std::uint64_t word : query.open) count += word == 0 ? 0 : std::popcount(word);
    // Marking splits one by one pays only if many values are open, as happens when the sieve works badly.
    if (count > 3 + proposal / 8)
      search_.mark(splits, {&query, 1}, cost::kMarksPerValue * proposal / std::ssize(rules_.leave_two) + 64);
  }
  if (!in_range.empty()) search_.search_where_found(splits, in_range);
}

bool Leftovers::search_alone(const Query& query) {
  for (std::size_t word = 0; word < query.open.size(); ++word) {
    for (std::uint64_t bits = query.open[word]; bits != 0; bits &= bits - 1) {
      if (query.heap >= wrong_from_.load(std::memory_order_relaxed)) return false;
      const auto option = static_cast<Value>(64 * word + std::countr_zero(bits));
      const std::optional<Heap> part = find_witness(rules_, history_, query.heap, option, 1, query.heap);
      if (!part) {
        found.lacking = option;
        return false;
      }
      search_.note_find(*part);
      found.deepest = std::max(found.deepest, *part);
      found.search_cycles += cost::kDeepSplit * static_cast<double>(*part * std::ssize(rules_.leave_two));
    }
  }
  return true;
}

}  // namespace grundy
