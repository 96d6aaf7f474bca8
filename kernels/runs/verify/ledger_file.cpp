// A ledger as JSON.
#include "kernels/runs/store/json_fields.h"
#include "kernels/runs/verify/ledger.h"
#include "kernels/sequence/statistics.h"

namespace grundy {
namespace {

constexpr int kLedgerFormat = 1;

std::vector<SignedRange> parts_of(const Json& entry) {
  std::vector<SignedRange> parts;
  if (!entry.contains("parts")) return parts;
  const SignedRange whole = parse_range(entry);
  SignedRange joined{{whole.heaps.first, whole.heaps.first}, 0};
  for (const Json& each : field_at(entry, "parts")) {
    const SignedRange& part = parts.emplace_back(parse_range(each));
    if (part.heaps.first != joined.heaps.end) throw Error("the parts of a range do not follow each other");
    joined = {{joined.heaps.first, part.heaps.end},
              join_signatures(joined.signature, part.signature, part.heaps.size())};
  }
  if (joined != whole) throw Error("the parts of a range do not make its signature");
  return parts;
}

}  // namespace

std::string ledger_json(const Ledger& ledger) {
  Json entries = Json::array();
  for (const auto& [range, version, window_proof, parts] : ledger.entries) {
    Json entry = range_json({range.heaps, range.signature});
    entry["version"] = version;
    entry["entry"] = signature_text(range.entry);
    entry["exit"] = signature_text(range.exit);
    entry["window_proof"] = signature_text(window_proof);
    for (std::size_t i = 0; parts.size() > 1 && i < parts.size(); ++i) entry["parts"].push_back(range_json(parts[i]));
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
                signature_at(entry, "window_proof"),
                parts_of(entry)});
  }
  return ledger;
}

}  // namespace grundy
