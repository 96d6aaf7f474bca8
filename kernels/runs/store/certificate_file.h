// A period's certificate as JSON. docs/periods.md lists the fields.
#pragma once

#include <string>
#include <string_view>

#include "grundy/game.h"
#include "kernels/period/certificate.h"

namespace grundy {

// Its name in a run folder.
inline constexpr const char* kCertificateFile = "certificate.json";

// "guy-smith", "unequal-parts" or "window".
std::string theorem_name(Theorem theorem);

// The whole file, with its last newline.
std::string certificate_json(const Game& game, const Certificate& certificate);

// Throws Error, naming `file`, if the text is malformed or is for another game. Whether the claim holds is for
// check_certificate to say.
Certificate parse_certificate(std::string_view text, const Game& game, const std::string& file);

}  // namespace grundy
