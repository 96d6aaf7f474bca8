// The ledgers in a run's folder. One counts only for the user and the folder that made it. To anyone else, and in a
// copy, it is a claim: it is kept and shown, but spares no heap its check.
#pragma once

#include <chrono>

#include "workflow/store/run_reader.h"
#include "workflow/verify/ledger.h"

namespace grundy {

inline constexpr const char* kLedgerFile = "verification.json";
inline constexpr std::chrono::seconds kLedgerInterval(10);  // between two saves, while a check is under way

// As the file has them, for a message between ranks.
std::string splits_text(std::span<const SplitsLeft> begun);
std::vector<SplitsLeft> splits_of_text(std::string_view text);

struct Ledgers {
  std::optional<Ledger> own;
  std::vector<Ledger> claims;
};

// None if there is no file. Throws Error if it is damaged.
Ledgers read_ledgers(const Path& folder);
Ledgers sound_ledgers(const Path& folder);  // none then either

// Writes the ledger that `choose` returns, which sees the one that is there now. The claims stay, unless the file is
// damaged. Throws Error, also if another process is writing it.
void replace_own_ledger(const Path& folder, const std::function<const Ledger&(const std::optional<Ledger>&)>& choose);

// In ascending order of worth.
enum class Assurance { kNone, kPartlyClaimed, kClaimed, kPartial, kFull };

struct LedgerStanding {
  Assurance assurance = Assurance::kNone;
  Ranges passed;                    // by the user's own check
  std::vector<std::string> claims;  // a line for each, unless the user's own check is complete

  // The last heap up to which all have passed.
  std::optional<Heap> verified_to() const {
    return passed.empty() || passed.front().first > 0 ? std::nullopt : std::optional(passed.front().end - 1);
  }
};

// What the ledgers say of the run as it is now. A damaged file says nothing.
LedgerStanding ledger_standing(const Path& folder, const std::string& run_id, const Statistics& statistics);
inline LedgerStanding ledger_standing(const RunReader& run) {
  return ledger_standing(run.folder(), run.run_id(), run.statistics());
}

}  // namespace grundy
