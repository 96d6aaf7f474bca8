// A ledger as JSON.
#include "driver/store/json_fields.h"
#include "driver/store/summary.h"
#include "driver/verify/ledger.h"

namespace grundy {
namespace {

constexpr int kLedgerFormat = 1;

}  // namespace

std::string ledger_json(const Ledger& ledger) {
  Json entries = Json::array();
  for (const auto& [range, version, window_proof] : ledger.entries) {
    Json entry = range_json({range.heaps, range.signature});
    entry["version"] = version;
    entry["entry"] = signature_text(range.entry);
    entry["exit"] = signature_text(range.exit);
    entry["window_proof"] = signature_text(window_proof);
    entries.push_back(entry);
  }
  const Json file = {{"format", kLedgerFormat},
                     {"run", ledger.run_id},
                     {"last_heap", ledger.size - 1},
                     {"signature", signature_text(ledger.signature)},
                     {"stored_signature", signature_text(ledger.stored_signature)},
                     {"verified", entries}};
  return file.dump(2) + '\n';
}

Ledger parse_ledger(std::string_view text) {
  const Json file = parse_json(text);
  check_format(file, kLedgerFormat);
  Ledger ledger;
  ledger.run_id = text_at(file, "run");
  ledger.size = integer_at(file, "last_heap") + 1;
  ledger.signature = signature_at(file, "signature");
  ledger.stored_signature = signature_at(file, "stored_signature");
  Heap covered = 0;
  for (const Json& entry : field_at(file, "verified")) {
    const Range heaps = heaps_at(entry);
    if (heaps.first < covered || heaps.end > ledger.size) throw Error("its ranges overlap, or pass its last heap");
    covered = heaps.end;
    ledger.add({{heaps, signature_at(entry, "signature"), signature_at(entry, "entry"), signature_at(entry, "exit")},
                text_at(entry, "version"),
                signature_at(entry, "window_proof")});
  }
  return ledger;
}

}  // namespace grundy
