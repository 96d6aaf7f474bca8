// The flags that several commands share. Each function throws InputError.
#pragma once

#include <optional>
#include <string>

#include "kernels/rules/numbers.h"
#include "kernels/runs/store/summary.h"
#include "kernels/runs/system/host.h"
#include "kernels/runs/system/limits.h"
#include "kernels/sequence/settings.h"
#include "kernels/support/messages.h"

namespace grundy {

// --from and --to, either of which may be absent.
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

// --threads, or else OMP_NUM_THREADS.
inline std::optional<int> asked_threads(const std::optional<std::string>& text) {
  if (!text) {
    const std::optional<int> count = count_in("OMP_NUM_THREADS");
    return count ? std::min(*count, kMaxThreads) : count;
  }
  const Heap count = parse_count(*text, "--threads");
  if (count >= 1 && count <= kMaxThreads) return static_cast<int>(count);
  throw InputError("--threads " + quoted(*text) + ": give a number from 1 to " + with_commas(kMaxThreads));
}

inline int thread_count(const std::optional<std::string>& text) { return asked_threads(text).value_or(allowed_cpus()); }

inline Keep parse_keep(const std::string& text) {
  for (const Keep keep : {Keep::kAll, Keep::kWaypoints}) {
    if (text == name_of(keep)) return keep;
  }
  throw InputError("--keep " + quoted(text) + ": choose all or waypoints");
}

}  // namespace grundy
