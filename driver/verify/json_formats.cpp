// The JSON of certificates, ledgers and verdicts, in one file because its library is slow to compile.
#include <charconv>
#include <limits>

#include <nlohmann/json.hpp>

#include "driver/store/summary.h"
#include "driver/verify/certificate_file.h"
#include "driver/verify/ledger.h"
#include "driver/verify/verify.h"
#include "kernels/rules/numbers.h"

namespace grundy {
namespace {

constexpr int kFormat = 1;

using Json = nlohmann::ordered_json;

template <typename Field>
Json or_null(const std::optional<Field>& field) {
  return field ? Json(*field) : Json();
}

Json parse_json(std::string_view text) {
  // Copying a value recurses, so depth is limited.
  const auto shallow = [](int depth, Json::parse_event_t, Json&) {
    if (depth > 8) throw Error("it is nested too deeply");
    return true;
  };
  Json parsed = Json::parse(text, shallow, false);
  if (parsed.is_discarded()) throw Error("it is not JSON");
  return parsed;
}

const Json& field_at(const Json& object, std::string_view key) {
  const std::string name(key);
  if (!object.is_object() || !object.contains(name)) throw Error('"' + name + "\" is missing");
  return object[name];
}

std::string text_at(const Json& object, const std::string& name) {
  const Json& field = field_at(object, name);
  if (!field.is_string()) throw Error('"' + name + "\" must be text");
  return field.get<std::string>();
}

Heap integer_at(const Json& object, const std::string& name, Heap least = 0, Heap most = kMaxHeap) {
  const Json& field = field_at(object, name);
  if (!field.is_number_integer() || field.get<Heap>() < least || field.get<Heap>() > most) {
    throw Error('"' + name + "\" must be an integer from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return field.get<Heap>();
}

std::uint32_t signature_at(const Json& object, const std::string& name) {
  const std::string text = text_at(object, name);
  std::uint32_t signature = 0;
  std::from_chars(text.data(), text.data() + text.size(), signature, 16);
  if (text != signature_text(signature)) throw Error('"' + name + "\" must be 8 lower-case hex digits");
  return signature;
}

// From the fields "first" and "last".
Range heaps_at(const Json& object) {
  const Heap first = integer_at(object, "first");
  return {first, integer_at(object, "last", first) + 1};
}

void check_format(const Json& file) {
  if (integer_at(file, "format", 1) > kFormat) throw Error("its format is newer than this program; upgrade grundy");
}

Json range_json(const SignedRange& range) {
  return {{"first", range.heaps.first}, {"last", range.heaps.end - 1}, {"signature", signature_text(range.signature)}};
}

SignedRange parse_range(const Json& range) { return {heaps_at(range), signature_at(range, "signature")}; }

Theorem parse_theorem(const std::string& name) {
  for (const Theorem theorem : {Theorem::kGuySmith, Theorem::kUnequalParts, Theorem::kWindow}) {
    if (name == theorem_name(theorem)) return theorem;
  }
  throw Error("the theorem " + quoted(name) + " is unknown");
}

Certificate parse_fields(const Json& file, const Game& game) {
  check_format(file);
  const std::string name = text_at(file, "game");
  if (name != game.name()) throw Error("it is for the game " + quoted(name) + ", not " + quoted(game.name()));

  Certificate certificate;
  certificate.theorem = parse_theorem(text_at(file, "theorem"));
  certificate.period = integer_at(file, "period", 1);
  certificate.preperiod = integer_at(file, "preperiod");
  if (!field_at(file, "exceptions").is_null()) certificate.exceptions = integer_at(file, "exceptions");
  const Json& ranges = field_at(file, "ranges");
  if (!ranges.is_array() || ranges.size() != 2) throw Error("\"ranges\" must list two ranges");
  certificate.earlier = parse_range(ranges[0]);
  certificate.later = parse_range(ranges[1]);
  if (certificate.theorem != Theorem::kWindow) return certificate;

  WindowTerms terms;
  terms.mask = static_cast<Value>(integer_at(file, "mask", 0, std::numeric_limits<Value>::max()));
  if (!field_at(file, "phase").is_null()) terms.phase = static_cast<int>(integer_at(file, "phase", 0, 1));
  terms.length = integer_at(file, "window", 1);
  certificate.window = terms;
  return certificate;
}

}  // namespace

std::string theorem_name(Theorem theorem) {
  if (theorem == Theorem::kGuySmith) return "guy-smith";
  return theorem == Theorem::kWindow ? "window" : "unequal-parts";
}

std::string certificate_json(const Game& game, const Certificate& certificate) {
  Json file = {{"format", kFormat},
               {"game", game.name()},
               {"theorem", theorem_name(certificate.theorem)},
               {"period", certificate.period},
               {"preperiod", certificate.preperiod},
               {"exceptions", or_null(certificate.exceptions)},
               {"ranges", Json::array({range_json(certificate.earlier), range_json(certificate.later)})}};
  if (certificate.window) {
    file["mask"] = certificate.window->mask;
    file["phase"] = or_null(certificate.window->phase);
    file["window"] = certificate.window->length;
  }
  return file.dump(2) + '\n';
}

Certificate parse_certificate(std::string_view text, const Game& game, const std::string& file) {
  try {
    return parse_fields(parse_json(text), game);
  } catch (const Error& error) {
    throw Error(file + " is not a certificate of this run: " + error.what());
  }
}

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
  const Json file = {{"format", kFormat},
                     {"run", ledger.run_id},
                     {"last_heap", ledger.size - 1},
                     {"signature", signature_text(ledger.signature)},
                     {"stored_signature", signature_text(ledger.stored_signature)},
                     {"verified", entries}};
  return file.dump(2) + '\n';
}

Ledger parse_ledger(std::string_view text) {
  const Json file = parse_json(text);
  check_format(file);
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

std::string verdict_json(const Verdict& verdict) {
  const Json object = {{"game", or_null(verdict.game)},
                       {"last_heap", or_null(verdict.last_heap)},
                       {"ok", !verdict.failure && !verdict.stopped},
                       {"stopped", verdict.stopped},
                       {"checked", verdict.checked},
                       {"failure", or_null(verdict.failure)},
                       {"wrong_heap", or_null(verdict.wrong_heap)}};
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';  // a path may be any bytes
}

}  // namespace grundy
