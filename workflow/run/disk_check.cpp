#include "workflow/run/disk_check.h"

#include <algorithm>
#include <array>
#include <chrono>

#include <fmt/format.h>

#include "kernels/period/advance.h"
#include "kernels/support/messages.h"
#include "workflow/store/chunk.h"

namespace grundy {

std::string size_text(double bytes) {
  constexpr std::array kUnits{"kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (bytes /= 1000; bytes >= 1000 && unit + 1 < kUnits.size(); bytes /= 1000) ++unit;
  return fmt::format("{:.1f} {}", bytes, kUnits[unit]);
}

double stored_bytes_a_heap(ValueSource& values, Range window) {
  constexpr Heap kMostChunks = 16;
  std::vector<Value> sample(std::min(window.size(), kChunkHeaps));
  const Heap chunks = std::clamp<Heap>(window.size() / 2 / kChunkHeaps, 1, kMostChunks);
  std::size_t bytes = 0;
  for (Heap chunk = 0; chunk < chunks; ++chunk) {
    values.read(window.end - std::ssize(sample) - window.size() / 2 / chunks * chunk, sample);
    bytes += encode_chunk({0, sample}, Element::kUint8).bytes.size();
  }
  return static_cast<double>(bytes) / static_cast<double>(chunks * std::ssize(sample));
}

std::optional<std::string> disk_shortage(const Path& folder, Heap to, ValueSource& values, Range window) {
  const std::optional<std::uint64_t> free = free_bytes(folder);
  if (!free || window.size() <= 0) return std::nullopt;
  const double needed = stored_bytes_a_heap(values, window) * static_cast<double>(to + 1 - window.end);
  if (needed <= static_cast<double>(*free)) return std::nullopt;
  return "keeping every value to heap " + with_commas(to) + " takes about " + size_text(needed) + ", and the disk of " +
         shown(folder) + " has " + size_text(static_cast<double>(*free)) + " free; use " +
         setting_text("keep waypoints");
}

std::optional<std::string> disk_shortage_at_waking(const Path& folder, Heap to, ValueSource& values,
                                                   const SequenceState& state, const Ranges& stored) {
  const std::optional<std::uint64_t> free = free_bytes(folder);
  const Heap heaps = std::min(to + 1, 2 * SequenceState::with_margin(state.size)) - total_size(stored);
  const double needed = stored_bytes_a_heap(values, state.window()) * static_cast<double>(heaps);
  if (!free || needed <= static_cast<double>(*free)) return std::nullopt;
  return fmt::format(
      "heap {} is rare, and is saved; going on from it to heap {} takes about {} more, for the earlier "
      "heaps that it pairs with, and the disk of {} has {} free",
      with_commas(state.size - 1), with_commas(to), size_text(needed), shown(folder),
      size_text(static_cast<double>(*free)));
}

std::optional<std::string> disk_shortage(const Path& folder, const Game& game, const RunRequest& options) {
  const std::optional<std::uint64_t> free = free_bytes(folder);
  if (!free || *free / sizeof(Value) > static_cast<std::uint64_t>(options.to)) return std::nullopt;

  const auto deadline = std::chrono::steady_clock::now() +
                        std::chrono::duration<double>(std::min(1.0, options.max_seconds.value_or(10) / 10));
  const Heap end = std::min<Heap>(options.to + 1, options.find_period ? 1 << 24 : 1 << 18);
  Settings alone = options.settings;
  alone.ranks = nullptr;
  Sequence sequence(game, alone);
  PeriodSearch search(game);
  try {
    const auto may_go_on = [&] { return sequence.size() == 0 || std::chrono::steady_clock::now() < deadline; };
    advance_and_search(sequence, options.find_period ? &search : nullptr, end, {}, may_go_on);
    if (options.find_period) search.update(sequence, sequence.state());
    if (search.proof()) return std::nullopt;
  } catch (const Interrupted&) {
    return std::nullopt;  // the run itself will stop at once
  } catch (const MemoryError&) {
    return std::nullopt;  // the run itself will stop here, saved
  } catch (const std::bad_alloc&) {
    return std::nullopt;  // likewise
  }
  return disk_shortage(folder, options.to, sequence, sequence.state().window());
}

}  // namespace grundy
