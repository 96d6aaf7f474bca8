#include "kernels/runs/store/certificate_file.h"

#include <limits>

#include "grundy/errors.h"
#include "kernels/period/arithmetic_source.h"
#include "kernels/runs/store/json_fields.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

constexpr int kCertificateFormat = 1;

template <class Named>
Named parse_theorem(const Json& file, std::initializer_list<Named> theorems) {
  const std::string name = text_at(file, "theorem");
  for (const Named theorem : theorems) {
    if (name == theorem_name(theorem)) return theorem;
  }
  throw Error("the theorem " + quoted(name) + " is unknown");
}

auto parse_file(std::string_view text, const Game& game, const std::string& path, const auto& parse_rest) {
  try {
    const Json file = parse_json(text);
    check_format(file, kCertificateFormat);
    const std::string name = text_at(file, "game");
    if (name != game.name()) throw Error("it is for the game " + quoted(name) + ", not " + quoted(game.name()));
    return parse_rest(file);
  } catch (const Error& error) {
    throw Error(path + " is not a certificate of this run: " + error.what());
  }
}

ArithmeticCertificate parse_arithmetic_fields(const Json& file) {
  return {parse_theorem(file, {SaltusTheorem::kTaking, SaltusTheorem::kAustin}),
          integer_at(file, "period", 1),
          static_cast<Value>(integer_at(file, "saltus", 1, kLargestValue)),
          integer_at(file, "preperiod"),
          integer_at(file, "multiple", 1, kLargestValue),
          parse_range(field_at(file, "range"))};
}

Certificate parse_fields(const Json& file) {
  Certificate certificate;
  certificate.theorem = parse_theorem(file, {Theorem::kGuySmith, Theorem::kUnequalParts, Theorem::kWindow});
  certificate.period = integer_at(file, "period", 1);
  certificate.preperiod = integer_at(file, "preperiod");
  if (!field_at(file, "exceptions").is_null()) certificate.exceptions = integer_at(file, "exceptions");
  const Json& ranges = field_at(file, "ranges");
  if (!ranges.is_array() || ranges.size() != 2) throw Error("\"ranges\" must list two ranges");
  certificate.earlier = parse_range(ranges[0]);
  certificate.later = parse_range(ranges[1]);
  if (certificate.theorem != Theorem::kWindow) return certificate;

  WindowClaim terms;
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

std::string theorem_name(SaltusTheorem theorem) { return theorem == SaltusTheorem::kTaking ? "taking" : "austin"; }

std::string certificate_json(const Game& game, const Certificate& certificate) {
  Json file = {{"format", kCertificateFormat},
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

std::string certificate_json(const Game& game, const ArithmeticCertificate& certificate) {
  const Json file = {{"format", kCertificateFormat},
                     {"game", game.name()},
                     {"theorem", theorem_name(certificate.theorem)},
                     {"period", certificate.period},
                     {"saltus", certificate.saltus},
                     {"preperiod", certificate.preperiod},
                     {"multiple", certificate.multiple},
                     {"range", range_json(certificate.basis)}};
  return file.dump(2) + '\n';
}

Certificate parse_certificate(std::string_view text, const Game& game, const std::string& file) {
  return parse_file(text, game, file, parse_fields);
}

ArithmeticCertificate parse_arithmetic(std::string_view text, const Game& game, const std::string& file) {
  return parse_file(text, game, file, parse_arithmetic_fields);
}

}  // namespace grundy
