// Which heaps of a run a full check has passed, and with which version. It is kept in the run's folder.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/check/range_checker.h"

namespace grundy {

inline constexpr const char* kLedgerFile = "verification.json";

struct Ledger {
  struct Entry {
    CheckedRange range;
    std::string version;
    std::uint32_t window_proof = 0;  // identifies the hypotheses that were checked too; 0 for none
  };

  // The run as it was when the ledger was written.
  std::string run_id;
  Heap size = 0;
  std::uint32_t signature = 0;
  std::uint32_t stored_signature = 0;  // of its stored values

  std::vector<Entry> entries;  // ascending and disjoint

  // The entry must lie in a gap. Throws Refuted if it does not join a neighbour.
  void add(const Entry& entry);

  // The parts of `heaps` that no entry covers.
  Ranges gaps(Range heaps) const;

  // Of the values of all entries, one after the other.
  std::uint32_t joined_signature() const;

  // Whether the entries of `older` still speak of this run's values.
  bool continues(const Ledger& older) const;
};

std::string ledger_json(const Ledger& ledger);

// Throws Error.
Ledger parse_ledger(std::string_view text);

}  // namespace grundy
