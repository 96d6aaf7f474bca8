#include "workflow/verify/ledger.h"

#include <algorithm>

#include <fmt/format.h>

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

void append_parts(std::vector<SignedRange>& parts, std::span<const SignedRange> later, const Ranges& stored) {
  const Heap seam = later.front().heaps.first;
  if (std::ranges::none_of(stored, [&](Range range) { return range.first == seam || range.end == seam; })) {
    SignedRange& last = parts.back();
    last.signature = join_signatures(last.signature, later.front().signature, later.front().heaps.size());
    last.heaps.end = later.front().heaps.end;
    later = later.subspan(1);
  }
  parts.insert(parts.end(), later.begin(), later.end());
}

void merge(Ledger::Entry& left, const Ledger::Entry& right, const Ranges& stored) {
  CheckedRange& range = left.range;
  range.signature = join_signatures(range.signature, right.range.signature, right.range.heaps.size());
  range.heaps.end = right.range.heaps.end;
  range.exit = right.range.exit;
  append_parts(left.parts, right.parts, stored);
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

void Ledger::add(Entry entry, const Ranges& stored) {
  std::erase_if(begun, [&](const SplitsLeft& left) { return entry.range.heaps.contains(left.doubt.heap); });
  if (entry.parts.empty()) entry.parts.push_back({entry.range.heaps, entry.range.signature});
  const auto first_of = [](const Entry& each) { return each.range.heaps.first; };
  auto after = std::ranges::upper_bound(entries, first_of(entry), {}, first_of);
  const bool joins_before = after != entries.begin() && can_merge(after[-1], entry);
  if (after != entries.end() && can_merge(entry, *after)) {
    merge(entry, *after, stored);
    after = entries.erase(after);
  }
  if (joins_before) return merge(after[-1], entry, stored);
  entries.insert(after, std::move(entry));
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
  for (const Entry& entry : entries) {
    for (const SignedRange& part : entry.parts) {
      if (overlap(part.heaps, heaps).size() <= 0) continue;
      if (part != entry.parts.front() && intersection({part.heaps}, stored).empty()) continue;
      std::uint32_t found = 0;
      read_in_pieces(values, part.heaps, [&](Heap first, std::span<const Value> piece) {
        settings.go_on({"record", true}, first, size);
        found = checksum(found, piece);
      });
      if (found != part.signature) return false;
    }
  }
  return true;
}

}  // namespace grundy
