// A period's certificate as JSON. docs/periods.md lists the fields.
#pragma once

#include <string>
#include <string_view>

#include "grundy/game.h"
#include "kernels/period/certificate.h"

namespace grundy {

// Their names in a run folder. Scripts take the first for a sign of a plain period.
inline constexpr const char* kCertificateFile = "certificate.json";
inline constexpr const char* kArithmeticFile = "certificate-arithmetic.json";

// "guy-smith", "unequal-parts" or "window".
std::string theorem_name(Theorem theorem);

// "taking" or "austin".
std::string theorem_name(SaltusTheorem theorem);

// The whole file, with its last newline.
std::string certificate_json(const Game& game, const Certificate& certificate);
std::string certificate_json(const Game& game, const ArithmeticCertificate& certificate);

// Throws Error, naming `file`, if the text is malformed or is for another game. Whether the claim holds is for
// check_certificate to say.
Certificate parse_certificate(std::string_view text, const Game& game, const std::string& file);
ArithmeticCertificate parse_arithmetic(std::string_view text, const Game& game, const std::string& file);

}  // namespace grundy
