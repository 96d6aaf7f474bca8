#include "workflow/verify/ledger.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "kernels/check/findings.h"
#include "kernels/sequence/statistics/statistics.h"

namespace grundy {
namespace {

// Throws Refuted if they touch, but saw different values there.
bool can_merge(const Ledger::Entry& left, const Ledger::Entry& right) {
  if (left.range.heaps.end != right.range.heaps.first) return false;
  if (left.range.exit != right.range.entry) {
    throw Refuted(
        fmt::format("the pieces checked before and after heap {} do not join: they saw different values before it",
                    right.range.heaps.first));
  }
  const auto classes_of = [](const Ledger::Entry& entry) {
    return entry.shallow ? std::optional(entry.shallow->classes) : std::nullopt;
  };
  return classes_of(left) == classes_of(right) && left.version == right.version && left.host == right.host &&
         left.window_proof == right.window_proof && left.tally.has_value() == right.tally.has_value();
}

bool meets(Range heaps, const Ranges& others) {
  const auto next = std::ranges::upper_bound(others, heaps.first, {}, &Range::end);
  return next != others.end() && next->first < heaps.end;
}

SignedRange signed_range(ValueSource& values, Range heaps, const std::function<void(Heap)>& on_reading = {}) {
  std::uint32_t signature = 0;
  read_in_pieces(values, heaps, [&](Heap /*first*/, std::span<const Value> piece) {
    if (on_reading) on_reading(std::ssize(piece));
    signature = checksum(signature, piece);
  });
  return {heaps, signature};
}

void merge(Ledger::Entry& left, const Ledger::Entry& right) {
  CheckedRange& range = left.range;
  range.signature = join_signatures(range.signature, right.range.signature, right.range.heaps.size());
  range.heaps.end = right.range.heaps.end;
  range.exit = right.range.exit;
  left.parts.insert(left.parts.end(), right.parts.begin(), right.parts.end());
  left.time = std::max(left.time, right.time);
  if (left.tally) left.tally->append(right.tally.value());
  if (left.shallow) left.shallow->depth = std::max(left.shallow->depth, right.shallow.value().depth);
}

}  // namespace

bool Shallowness::implies(const WindowHypotheses& claim, Value largest) const {
  const Value bits_in_use = std::bit_ceil(largest + 1) - 1;
  return depth <= claim.depth && classes.phase == claim.classes.phase &&
         ((classes.mask ^ claim.classes.mask) & bits_in_use) == 0;
}

void Ledger::note(SplitsLeft left) {
  std::erase_if(begun, [&](const SplitsLeft& each) { return each.doubt.heap == left.doubt.heap; });
  begun.push_back(std::move(left));
}

void Ledger::add(Entry entry) {
  std::erase_if(begun, [&](const SplitsLeft& left) { return entry.range.heaps.contains(left.doubt.heap); });
  if (entry.parts.empty()) entry.parts.push_back({entry.range.heaps, entry.range.signature});
  const auto first_of = [](const Entry& each) { return each.range.heaps.first; };
  auto after = std::ranges::upper_bound(entries, first_of(entry), {}, first_of);
  const bool joins_before = after != entries.begin() && can_merge(after[-1], entry);
  if (after != entries.end() && can_merge(entry, *after)) {
    merge(entry, *after);
    after = entries.erase(after);
  }
  if (joins_before) return merge(after[-1], entry);
  entries.insert(after, std::move(entry));
}

void Ledger::join_parts_outside(const Ranges& heaps) {
  for (Entry& entry : entries) {
    std::vector<SignedRange> parts;
    for (const SignedRange& part : entry.parts) {
      const bool at_power_of_two = std::has_single_bit(static_cast<std::uint64_t>(part.heaps.first));
      if (parts.empty() || (entry.tally && at_power_of_two) ||
          meets({parts.back().heaps.first, part.heaps.end}, heaps)) {
        parts.push_back(part);
      } else {
        parts.back() = join(parts.back(), part);
      }
    }
    entry.parts = std::move(parts);
  }
}

void Ledger::fit_parts(const Ranges& stored) {
  join_parts_outside(stored);
  join_parts_outside(difference({{0, kMaxHeap + 1}}, stored));
}

void Ledger::cut(Heap heap, Archive& at_hand) {
  for (Entry& entry : entries) {
    const auto part =
        std::ranges::partition_point(entry.parts, [&](const auto& each) { return each.heaps.end <= heap; });
    if (part == entry.parts.end() || part->heaps.first >= heap) continue;
    if (!difference({part->heaps}, at_hand.stored()).empty()) return;
    const SignedRange left = signed_range(at_hand, {part->heaps.first, heap});
    const SignedRange right = signed_range(at_hand, {heap, part->heaps.end});
    if (join(left, right) != *part) throw WrongValue(heaps_text(part->heaps) + " have changed since they were checked");
    *part = right;
    entry.parts.insert(part, left);
  }
}

Ranges Ledger::gaps(Range heaps) const {
  std::vector<Range> covered;
  covered.reserve(entries.size());
  for (const Entry& entry : entries) covered.push_back(entry.range.heaps);
  return difference({heaps}, joined(std::move(covered)));
}

std::uint32_t Ledger::joined_signature() const {
  std::uint32_t whole = 0;
  for (const Entry& entry : entries) whole = join_signatures(whole, entry.range.signature, entry.range.heaps.size());
  return whole;
}

bool Ledger::tallies_give(const Statistics& stated) const {
  Tally whole(0);
  for (const Entry& entry : entries) {
    if (!entry.tally) return false;
    whole.append(*entry.tally);
  }
  return whole.gives(stated);
}

bool Ledger::same_run(const Ledger& other) const {
  return run_id == other.run_id && size == other.size && signature == other.signature &&
         (!stored_signature || !other.stored_signature || stored_signature == other.stored_signature);
}

bool Ledger::holds_for(ValueSource& values, const Ranges& stored, Range heaps, const Settings& settings) const {
  std::vector<SignedRange> compared;
  Heap total = 0;
  Heap previous_end = -1;
  for (const Entry& entry : entries) {
    for (const SignedRange& part : entry.parts) {
      const bool after_gap = part.heaps.first != std::exchange(previous_end, part.heaps.end);
      if (overlap(part.heaps, heaps).size() <= 0 || !(after_gap || meets(part.heaps, stored))) continue;
      compared.push_back(part);
      total += part.heaps.size();
    }
  }
  Heap done = 0;
  const auto go_on = [&](Heap count) { settings.go_on({"record"}, done += count, total); };
  return std::ranges::all_of(compared,
                             [&](const auto& part) { return signed_range(values, part.heaps, go_on) == part; });
}

}  // namespace grundy
