#include "driver/verify/ledger.h"

#include <algorithm>

#include "kernels/sequence/statistics.h"

namespace grundy {
namespace {

bool touch(const Ledger::Entry& left, const Ledger::Entry& right) {
  if (left.range.heaps.end != right.range.heaps.first) return false;
  if (left.range.exit != right.range.entry) {
    throw Refuted("the pieces checked before and after heap " + std::to_string(right.range.heaps.first) +
                  " do not join: they saw different values before it");
  }
  return true;
}

}  // namespace

void Ledger::add(const Entry& entry) {
  std::vector<Entry> sorted = entries;
  const auto later = [&](const Entry& each) { return each.range.heaps.first > entry.range.heaps.first; };
  sorted.insert(std::ranges::find_if(sorted, later), entry);
  std::vector<Entry> merged;
  for (const Entry& next : sorted) {
    if (merged.empty() || !touch(merged.back(), next) || merged.back().version != next.version ||
        merged.back().window_proof != next.window_proof) {
      merged.push_back(next);
      continue;
    }
    CheckedRange& range = merged.back().range;
    range.signature = join_signatures(range.signature, next.range.signature, next.range.heaps.size());
    range.heaps.end = next.range.heaps.end;
    range.exit = next.range.exit;
  }
  entries = std::move(merged);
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

bool Ledger::continues(const Ledger& older) const {
  if (run_id != older.run_id || size < older.size) return false;
  return size > older.size || (signature == older.signature && stored_signature == older.stored_signature);
}

}  // namespace grundy
