// How the tuned engine settles a heap on its own. The scalar method proposes, and each rare value below the proposal is
// then searched for among all the splits, beyond memory if need be.
#include <boost/dynamic_bitset.hpp>

#include "kernels/mex/space/split_search.h"
#include "kernels/sequence/deep_search.h"
#include "kernels/sequence/octal_engine.h"

namespace grundy {

void OctalEngine::settle_next_heap() {
  if (prover_) prover_->withdraw();
  const auto started = SpotCheck::Clock::now();
  if (const std::optional<Value> value = lacking_ ? lacking_ : search_in_memory()) accept_settled_heap(*value, started);
}

Value OctalEngine::next_proposal() {
  const Heap heap = history_.size();
  const Value bound = std::bit_ceil(largest_ + 1);
  slide_echoes(heap + 1);
  return std::min(SparseMex(rules_, *rare_).propose(history_.view(), heap, bound), bound);
}

// The next heap's value, unless the search has to go on beyond memory.
std::optional<Value> OctalEngine::search_in_memory() {
  const Heap heap = history_.size();
  const Value proposal = next_proposal();
  boost::dynamic_bitset<> unsplit(std::bit_ceil(largest_ + 1));
  for_each_unsplit_option(rules_, history_.view(), heap, [&](ShortValue option) { unsplit.set(option); });
  std::vector<Value> lacking;
  for (Value value = 0; value < proposal; ++value) {
    if (rare_->mask.is_common(heap, value) || unsplit[value]) continue;
    const std::optional<Heap> part = find_witness(rules_, history_.view(), heap, value, 1, heap);
    if (!part && history_.whole()) return value;
    if (!part) lacking.push_back(value);
    deepest_witness_ = std::max(deepest_witness_, part.value_or(0));
  }
  if (lacking.empty()) return proposal;
  ++counts_.deep_searches;
  const Heap searched = history_.view().depth(heap - rules_.leave_two.back());
  deep_ = {std::move(lacking), joined({{searched + 1, last_part(rules_, heap - rules_.leave_two.front()) + 1}})};
  next_heap_failed_ = true;
  return std::nullopt;
}

void OctalEngine::search_beyond_memory() {
  const Heap heap = history_.size();
  if (!deep_splits_) {
    policy_.trim(history_, need(), keep_from_);
    const Heap room = std::max(policy_.capacity() - history_.held(), policy_.capacity() / 8);
    deep_splits_ = std::make_unique<SplitReader>(game_, state(), heap, archive_, settings_, room);
  }
  DeepProgress progress = deep_;
  if (!progress.parts.empty()) {
    const Heap part = search_deeper(rules_, heap, *deep_splits_, crew_size(settings_), progress);
    if (part > 0) note_deep_witness(part);
  }
  if (!progress.lacking.empty() && !progress.parts.empty()) {
    deep_ = std::move(progress);
    return settings_.report({"splits"}, heap / 2 - total_size(deep_.parts), heap / 2);
  }
  deep_splits_.reset();
  if (progress.lacking.empty() && !history_.whole()) {
    // Later witnesses may well be as deep, so the memory takes them in if it can.
    const Heap length = policy_.length(need());
    const Heap growth =
        std::max<Heap>(length - history_.prefix_end(), 0) + std::max<Heap>(length - history_.window_length(), 0);
    if (growth > 0 && history_.held() + 2 * growth <= policy_.capacity()) reload(length);
  }
  const Value proposal = next_proposal();
  accept_settled_heap(progress.lacking.empty() ? proposal : progress.lacking.front(), SpotCheck::Clock::now());
}

void OctalEngine::accept_settled_heap(Value value, SpotCheck::Clock::time_point started) {
  const Heap heap = history_.size();
  const bool rolls_back = next_heap_failed_ && !rare_->mask.is_common(heap, value);
  history_.reserve(heap + 1);
  history_.view()[heap] = static_cast<ShortValue>(value);
  accept_next_heap(value);
  counts_.rollbacks += rolls_back ? 1 : 0;
  ++counts_.scan;
  next_heap_failed_ = false;
  lacking_.reset();
  deep_ = {};
  if (history_.whole() || (!woken_ && deepest_witness_ <= history_.view().depth(heap - rules_.leave_two.back()))) {
    spot_check(search_check_, heap, started);
  }
}

}  // namespace grundy
