#include "kernels/sequence/history_policy.h"

#include "kernels/sequence/sink.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

Heap least_held(HistoryNeed need) {
  const Heap window = std::max(need.least, need.window);
  return std::max(need.least, need.prefix) + window + window / 2 + 4 * kChunkHeaps;
}

// Forgetting moves the whole window, so it waits until there is so much to forget. A long window waits for a smaller
// share, since its memory matters more.
Heap slack(Heap window) { return std::min(window + window / 2, std::max(Heap{1} << 24, window / 4)); }

}  // namespace

HistoryPolicy::HistoryPolicy(const Settings& settings)
    : thresholds_(settings.thresholds), shared_(settings.ranks != nullptr), memory_bytes_(settings.memory_bytes) {
  set_aside(0);
}

Heap HistoryPolicy::late_from(const RareList& rare) const {
  // A late term costs several times what another does, so few of them may be late by choice.
  const Heap early = rare.count() - std::max<Heap>(32, rare.count() / 64);
  const std::uint64_t past_most = early > 0 ? 2 * rare.heaps[early - 1] : 0;
  const Heap chosen = shared_ ? kMaxHeap : std::max<Heap>(thresholds_.late_from, std::bit_ceil(past_most));
  const Heap count = rare.count_below(chosen);
  const bool fits = count == 0 || !spills(rare.heaps[count - 1]);
  return std::max<Heap>(kNearestLate, fits ? chosen : std::bit_floor(memory_bytes_ / sizeof(ShortValue) / 4));
}

std::uint64_t HistoryPolicy::spare_bytes(HistoryNeed need, Heap size) const {
  if (memory_bytes_ == 0) return std::numeric_limits<std::uint64_t>::max();
  // A deep witness can be searched for beyond memory, so such witnesses get at most half of it.
  const Heap deepest = std::min<Heap>(need.deepest, memory_bytes_ / sizeof(ShortValue) / 6);
  const Heap length = std::max({need.least, deepest, need.prefix, need.window});
  return memory_bytes_ - std::min(memory_bytes_, History::bytes_for(std::min(3 * length, size) + 4 * kChunkHeaps));
}

void HistoryPolicy::set_aside(std::uint64_t bytes) {
  const std::uint64_t left = memory_bytes_ - std::min(bytes, memory_bytes_);
  capacity_ = memory_bytes_ == 0 ? kMaxHeap : std::min<std::uint64_t>(left / sizeof(ShortValue), kMaxHeap);
}

void HistoryPolicy::require(std::uint64_t bytes, Heap heap) const {
  if (memory_bytes_ == 0 || bytes <= memory_bytes_) return;
  throw MemoryError("heap " + with_commas(heap) + " needs about " + with_commas(static_cast<Heap>((bytes >> 20) + 1)) +
                        " MB of values in memory",
                    bytes);
}

Heap HistoryPolicy::length(HistoryNeed need) const {
  const Heap deepest = std::max(need.least, need.deepest);
  return std::max(need.least, std::min(std::max(thresholds_.shortest_window, deepest + deepest / 4), capacity_ / 3));
}

Heap HistoryPolicy::most_held(HistoryNeed need, Heap size) const {
  const Heap kept = length(need);
  const Heap window = std::max(kept, need.window);
  const Heap liked = std::max(thresholds_.whole_history, kept + window + slack(window));
  return std::min(size, std::max(std::min(liked, capacity_), least_held(need)));
}

// It takes in what is already forgotten.
Range HistoryPolicy::forgettable(const History& history, HistoryNeed need, Heap keep_from) const {
  const Heap kept = length(need);
  return {std::min(history.prefix_end(), std::max(kept, need.prefix)),
          std::max(std::min(history.size() - std::max(kept, need.window), keep_from), history.view().oldest_recent())};
}

void HistoryPolicy::trim(History& history, HistoryNeed need, Heap keep_from) const {
  const Range heaps = forgettable(history, need, keep_from);
  if (heaps.size() <= 0) return;
  history.reserve(history.size());
  history.forget(heaps.first, heaps.end);
}

Heap HistoryPolicy::make_room(History& history, HistoryNeed need, Heap keep_from, Heap end) const {
  const Heap size = history.size();
  const Heap kept = length(need);
  const Heap ends = std::max(kept, need.prefix) + std::max(kept, need.window);

  // The sinks lag by a batch, which stays in memory too.
  end = std::min(end, size + std::max(kShortestBatch, (capacity_ - ends) / 4));
  const auto held_after = [&] { return history.held() + end - size; };

  const Heap spare = forgettable(history, need, keep_from).size() - (size - history.held());
  const bool due =
      spare > slack(std::max(kept, need.window)) && (!history.whole() || size >= thresholds_.whole_history);
  if (due || held_after() > capacity_) trim(history, need, keep_from);
  if (held_after() > capacity_) {
    require(History::bytes_for(std::max(held_after(), least_held(need))), size);
  }
  history.reserve(end);
  return end;
}

}  // namespace grundy
