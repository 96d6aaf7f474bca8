#include "workflow/store/certificate_file.h"

#include <algorithm>
#include <limits>

#include "grundy/errors.h"
#include "kernels/period/periodic_source.h"
#include "kernels/support/messages.h"
#include "workflow/store/json_fields.h"

namespace grundy {
namespace {

constexpr int kCertificateFormat = 1;

constexpr std::array<std::string_view, 5> kTheoremNames{"guy-smith", "unequal-parts", "window", "taking", "austin"};

Proof parse_fields(const Json& file) {
  const std::string name = text_at(file, "theorem");
  const auto* named = std::ranges::find(kTheoremNames, name);
  if (named == kTheoremNames.end()) throw Error("the theorem " + quoted(name) + " is unknown");
  Proof proof{static_cast<Theorem>(named - kTheoremNames.begin()), integer_at(file, "period", 1),
              integer_at(file, "preperiod")};
  if (proof.theorem == Theorem::kTaking || proof.theorem == Theorem::kAustin) {
    proof.saltus = static_cast<Value>(integer_at(file, "saltus", 1, kLargestValue));
    proof.multiple = integer_at(file, "multiple", 1, kLargestValue);
    proof.basis = parse_range(field_at(file, "range"));
    return proof;
  }

  if (!field_at(file, "exceptions").is_null()) proof.exceptions = integer_at(file, "exceptions");
  const Json& ranges = field_at(file, "ranges");
  if (!ranges.is_array() || ranges.size() != 2) throw Error("\"ranges\" must list two ranges");
  proof.earlier = parse_range(ranges[0]);
  proof.basis = parse_range(ranges[1]);
  if (proof.theorem != Theorem::kWindow) return proof;

  const Mask mask = mask_at(file);
  proof.window = WindowClaim{mask.bits, mask.phase, integer_at(file, "window", 1)};
  return proof;
}

}  // namespace

std::string theorem_name(Theorem theorem) { return std::string(kTheoremNames.at(static_cast<std::size_t>(theorem))); }

std::string certificate_json(const Game& game, const Proof& proof) {
  Json file = {{"format", kCertificateFormat},
               {"game", game.name()},
               {"theorem", theorem_name(proof.theorem)},
               {"period", proof.period}};
  if (proof.saltus > 0) {
    file.update({{"saltus", proof.saltus},
                 {"preperiod", proof.preperiod},
                 {"multiple", proof.multiple},
                 {"range", range_json(proof.basis)}});
  } else {
    file.update({{"preperiod", proof.preperiod},
                 {"exceptions", or_null(proof.exceptions)},
                 {"ranges", Json::array({range_json(proof.earlier), range_json(proof.basis)})}});
  }
  if (const auto& terms = proof.window) {
    file.update({{"mask", terms->mask}, {"phase", or_null(terms->phase)}, {"window", terms->length}});
  }
  return file.dump(2) + '\n';
}

Proof parse_certificate(std::string_view text, const Game& game, const std::string& file) {
  try {
    const Json fields = parse_json(text);
    check_format(fields, kCertificateFormat);
    const std::string name = text_at(fields, "game");
    if (name != game.name()) throw Error("it is for the game " + quoted(name) + ", not " + quoted(game.name()));
    return parse_fields(fields);
  } catch (const Error& error) {
    throw Error(file + " is not a certificate of this run: " + error.what());
  }
}

}  // namespace grundy
