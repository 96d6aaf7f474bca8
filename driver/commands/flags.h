#pragma once

#include <optional>
#include <string>

#include "grundy/errors.h"
#include "kernels/rules/numbers.h"
#include "kernels/support/messages.h"

namespace grundy {

// The options --from and --to, either of which may be absent. Throws InputError.
struct Bounds {
  Bounds(const std::optional<std::string>& from_text, const std::optional<std::string>& to_text) {
    if (from_text) from = parse_count(*from_text, "--from");
    if (to_text) to = parse_count(*to_text, "--to");
    if (from && to && *from > *to)
      throw InputError("--from " + with_commas(*from) + " is past --to " + with_commas(*to));
  }

  std::optional<Heap> from;
  std::optional<Heap> to;
};

}  // namespace grundy
