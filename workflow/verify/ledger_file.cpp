#include "workflow/verify/ledger_file.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include "kernels/support/messages.h"
#include "workflow/store/json_fields.h"
#include "workflow/system/lock_file.h"

namespace grundy {
namespace {

constexpr int kLedgerFormat = 1;

// Unlike a range of heaps, these objects cannot be compared with the run. So each carries a signature of its own.
std::uint32_t signature_of_fields(const Json& object) {
  const std::string text = object.dump();
  return libdeflate_crc32(0, text.data(), text.size());
}

Json sealed(Json object) {
  object["signature"] = signature_text(signature_of_fields(object));
  return object;
}

void require_seal(Json object) {
  const std::uint32_t stated = signature_at(object, "signature");
  object.erase("signature");
  if (signature_of_fields(object) != stated) throw Error("one of its notes does not match its signature");
}

std::vector<SignedRange> parts_of(const Json& entry) {
  std::vector<SignedRange> parts;
  if (!entry.contains("parts")) return parts;
  const SignedRange whole = parse_range(entry);
  SignedRange joined{{whole.heaps.first, whole.heaps.first}, 0};
  for (const Json& each : field_at(entry, "parts")) {
    const SignedRange& part = parts.emplace_back(parse_range(each));
    if (part.heaps.first != joined.heaps.end) throw Error("the parts of a range do not follow each other");
    joined = join(joined, part);
  }
  if (joined != whole) throw Error("the parts of a range do not make its signature");
  return parts;
}

Json entry_json(const Ledger::Entry& entry) {
  Json json = range_json({entry.range.heaps, entry.range.signature});
  json.update({{"version", entry.version},
               {"host", entry.host},
               {"time", entry.time},
               {"entry", signature_text(entry.range.entry)},
               {"exit", signature_text(entry.range.exit)},
               {"window_proof", signature_text(entry.window_proof)}});
  for (const SignedRange& part : entry.parts) {
    if (entry.parts.size() > 1) json["parts"].push_back(range_json(part));
  }
  if (entry.tally) json["tally"] = entry.tally->text();
  if (const auto& shallow = entry.shallow) {
    json["shallow"] = sealed(
        {{"mask", shallow->classes.mask}, {"phase", or_null(shallow->classes.phase)}, {"depth", shallow->depth}});
  }
  return json;
}

Shallowness parse_shallowness(const Json& json) {
  require_seal(json);
  const Mask mask = mask_at(json);
  return {{mask.bits, mask.phase}, integer_at(json, "depth")};
}

Json splits_json(std::span<const SplitsLeft> begun) {
  Json list = Json::array();
  for (const auto& [doubt, value, parts, lacking] : begun) {
    Json json = {{"heap", doubt.heap},
                 {"value", value},
                 {"all_splits", doubt.own_value},
                 {"lacking", lacking},
                 {"parts", Json::array()}};
    for (const Range& range : parts) json["parts"].push_back({{"first", range.first}, {"last", range.end - 1}});
    list.push_back(sealed(std::move(json)));
  }
  return list;
}

std::vector<SplitsLeft> parse_splits(const Json& list) try {
  std::vector<SplitsLeft> begun;
  for (const Json& json : list) {
    require_seal(json);
    SplitsLeft& left = begun.emplace_back();
    left.doubt = {integer_at(json, "heap"), field_at(json, "all_splits").get<bool>()};
    left.value = static_cast<Value>(integer_at(json, "value", 0, kNoHeap));
    left.lacking = field_at(json, "lacking").get<std::vector<Value>>();
    for (const Json& range : field_at(json, "parts")) left.parts.push_back(heaps_at(range));
    if (left.parts != intersection(joined(left.parts), {{1, left.doubt.heap / 2 + 1}})) {
      throw Error("the parts that are left of a heap are not its parts");
    }
  }
  return begun;
} catch (const Json::type_error& error) {
  throw Error(error.what());
}

Ledger::Entry parse_entry(const Json& json) {
  const auto text_if_any = [&](const char* name) { return json.contains(name) ? text_at(json, name) : ""; };
  const SignedRange range = parse_range(json);
  return {{range.heaps, range.signature, signature_at(json, "entry"), signature_at(json, "exit")},
          text_at(json, "version"),
          signature_at(json, "window_proof"),
          parts_of(json),
          text_if_any("host"),
          text_if_any("time"),
          json.contains("tally") ? std::optional(Tally::parse(range, text_at(json, "tally"))) : std::nullopt,
          json.contains("shallow") ? std::optional(parse_shallowness(json["shallow"])) : std::nullopt};
}

Json ledger_json(const Ledger& ledger) {
  Json json = {{"format", kLedgerFormat},
               {"run", ledger.run_id},
               {"last_heap", ledger.size - 1},
               {"signature", signature_text(ledger.signature)}};
  if (ledger.stored_signature) json["stored_signature"] = signature_text(*ledger.stored_signature);
  const FolderOwner& owner = ledger.owner;
  if (owner.user >= 0) json["owner"] = {{"user", owner.user}, {"inode", owner.inode}, {"birth", owner.birth}};
  json["verified"] = Json::array();
  for (const Ledger::Entry& entry : ledger.entries) json["verified"].push_back(entry_json(entry));
  if (!ledger.begun.empty()) json["begun"] = splits_json(ledger.begun);
  return json;
}

Ledger parse_ledger(const Json& json) {
  check_format(json, kLedgerFormat);
  Ledger ledger;
  if (json.contains("owner")) {
    const Json& owner = json["owner"];
    ledger.owner = {integer_at(owner, "user"), text_at(owner, "inode"), text_at(owner, "birth")};
  }
  ledger.run_id = text_at(json, "run");
  ledger.size = integer_at(json, "last_heap") + 1;
  ledger.signature = signature_at(json, "signature");
  if (json.contains("stored_signature")) ledger.stored_signature = signature_at(json, "stored_signature");
  ledger.begun = parse_splits(json.value("begun", Json::array()));
  Heap covered = 0;
  for (const Json& entry : field_at(json, "verified")) {
    const Range heaps = heaps_at(entry);
    if (heaps.first < covered || heaps.end > ledger.size) throw Error("its ranges overlap, or pass its last heap");
    covered = heaps.end;
    ledger.add(parse_entry(entry));
  }
  return ledger;
}

// Whether it has an entry, and is of this run at this length or a smaller one.
bool speaks_of(const Ledger& ledger, const std::string& run_id, const Statistics& stated) {
  return ledger.run_id == run_id && !ledger.entries.empty() &&
         (ledger.size < stated.size || (ledger.size == stated.size && ledger.signature == stated.signature));
}

bool covers(const Ledger& ledger, const Statistics& stated) { return ledger.gaps({0, stated.size}).empty(); }

Assurance own_assurance(const Ledger& ledger, const Statistics& stated) {
  if (!covers(ledger, stated)) return Assurance::kPartial;
  const bool counted =
      std::ranges::all_of(ledger.entries, [](const Ledger::Entry& entry) { return entry.tally.has_value(); });
  const bool holds = counted ? ledger.tallies_give(stated) : ledger.joined_signature() == stated.signature;
  return holds ? Assurance::kFull : Assurance::kNone;
}

std::string claim_text(const Ledger& ledger, const Path& folder, Range all) {
  Heap heaps = 0;
  for (const Ledger::Entry& entry : ledger.entries) heaps += entry.range.heaps.size();
  const Ledger::Entry& last = *std::ranges::max_element(ledger.entries, {}, &Ledger::Entry::time);
  return fmt::format(
      "{} claims that {} of {} passed a full check by version {}{}; {}, so it does not count here",
      shown(folder / kLedgerFile), with_commas(heaps), heaps_text(all), quoted(last.version),
      last.time.empty() ? "" : fmt::format(", on {} at {}", quoted(last.host), quoted(last.time)),
      ledger.owner.user < 0 ? "it names no user or folder" : "that was another user's, or in another folder");
}

}  // namespace

std::string splits_text(std::span<const SplitsLeft> begun) { return splits_json(begun).dump(); }
std::vector<SplitsLeft> splits_of_text(std::string_view text) { return parse_splits(parse_json(text)); }

Ledgers read_ledgers(const Path& folder) {
  const std::optional<std::string> text = read_file(folder / kLedgerFile);
  if (!text) return {};
  const Json file = parse_json(*text);
  const FolderOwner here = owner_here(folder);
  Ledgers ledgers;
  const auto take = [&](const Json& json) {
    Ledger ledger = parse_ledger(json);
    if (ledger.owner.is(here)) {
      ledgers.own = std::move(ledger);
    } else if (!ledger.entries.empty()) {
      ledgers.claims.push_back(std::move(ledger));
    }
  };
  take(file);
  for (const Json& other : file.value("others", Json::array())) take(other);
  return ledgers;
}

void replace_own_ledger(const Path& folder, const std::function<const Ledger&(const std::optional<Ledger>&)>& choose) {
  const LockFile lock((folder / kLedgerFile).concat(".lock"));
  const Ledgers recent = sound_ledgers(folder);
  Json file = ledger_json(choose(recent.own));
  for (const Ledger& claim : recent.claims) file["others"].push_back(ledger_json(claim));
  write_file_atomically(folder / kLedgerFile, file.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

Ledgers sound_ledgers(const Path& folder) try { return read_ledgers(folder); } catch (const Error&) {
  return {};
}

LedgerStanding ledger_standing(const Path& folder, const std::string& run_id, const Statistics& statistics) {
  const Ledgers ledgers = sound_ledgers(folder);
  LedgerStanding standing;
  if (ledgers.own && speaks_of(*ledgers.own, run_id, statistics))
    standing.assurance = own_assurance(*ledgers.own, statistics);
  const Range all{0, statistics.size};
  if (standing.assurance != Assurance::kNone) standing.passed = difference({all}, ledgers.own->gaps(all));
  for (const Ledger& claim : ledgers.claims) {
    if (standing.assurance == Assurance::kFull || !speaks_of(claim, run_id, statistics)) continue;
    standing.assurance =
        std::max(standing.assurance, covers(claim, statistics) ? Assurance::kClaimed : Assurance::kPartlyClaimed);
    standing.claims.push_back(claim_text(claim, folder, all));
  }
  return standing;
}

}  // namespace grundy
