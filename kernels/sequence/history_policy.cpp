#include "kernels/sequence/history_policy.h"

#include "kernels/sequence/sink.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

Heap least_held(HistoryNeed need) { return 2 * need.least + need.least / 2 + 4 * kChunkHeaps; }

}  // namespace

HistoryPolicy::HistoryPolicy(const Settings& settings)
    : thresholds_(settings.thresholds), memory_bytes_(settings.memory_bytes) {
  set_aside(0);
}

std::uint64_t HistoryPolicy::spare_bytes(Heap length, Heap size) const {
  if (memory_bytes_ == 0) return std::numeric_limits<std::uint64_t>::max();
  return memory_bytes_ - std::min(memory_bytes_, History::bytes_for(std::min(3 * length, size) + 4 * kChunkHeaps));
}

void HistoryPolicy::set_aside(std::uint64_t bytes) {
  const std::uint64_t left = memory_bytes_ - std::min(bytes, memory_bytes_);
  capacity_ = memory_bytes_ == 0 ? kMaxHeap : std::min<std::uint64_t>(left / sizeof(ShortValue), kMaxHeap);
}

void HistoryPolicy::require(std::uint64_t bytes, Heap heap) const {
  if (memory_bytes_ == 0 || bytes <= memory_bytes_) return;
  throw MemoryError("heap " + with_commas(heap) + " needs at least " +
                        with_commas(static_cast<Heap>((bytes >> 20) + 1)) + " MB of values in memory",
                    bytes);
}

Heap HistoryPolicy::length(HistoryNeed need) const {
  const Heap deepest = std::max(need.least, need.deepest);
  return std::max(need.least, std::min(std::max(thresholds_.shortest_window, deepest + deepest / 4), capacity_ / 3));
}

Heap HistoryPolicy::most_held(HistoryNeed need, Heap size) const {
  const Heap liked = std::max(thresholds_.whole_history, length(need) / 2 * 7);
  return std::min(size, std::max(std::min(liked, capacity_), least_held(need)));
}

Heap HistoryPolicy::make_room(History& history, HistoryNeed need, Heap keep_from, Heap end) const {
  const Heap size = history.size();
  const Heap kept = length(need);

  // The sinks lag by a batch, which stays in memory too.
  end = std::min(end, size + std::max(kShortestBatch, (capacity_ - 2 * kept) / 4));
  const auto held_after = [&] { return history.held() + end - size; };
  const Heap prefix_end = std::min(history.prefix_end(), kept);
  const Heap window_first = std::max(std::min(size - kept, keep_from), history.view().oldest_recent());
  const Heap forgettable = history.held() - prefix_end - (size - window_first);

  // Forgetting moves the whole window, so it waits until there is much to forget.
  const bool due = forgettable > kept + kept / 2 && (!history.whole() || size >= thresholds_.whole_history);
  if (window_first > prefix_end && (due || held_after() > capacity_)) {
    history.reserve(size);
    history.forget(prefix_end, window_first);
  }
  if (held_after() > capacity_) {
    require(History::bytes_for(std::max(held_after(), least_held(need))), size);
  }
  history.reserve(end);
  return end;
}

}  // namespace grundy
