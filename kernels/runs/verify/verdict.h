// What a check is asked to do, and what it finds.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/sequence/settings.h"
#include "kernels/support/messages.h"

namespace grundy {

inline constexpr std::int64_t kMaxSamples = 10'000'000;

struct VerifyRequest {
  std::filesystem::path folder;
  std::int64_t samples = 0;
  bool full = false;
  Heap from = 0;
  std::optional<Heap> to;
  Settings settings;  // only the leader should show progress

  // Ends a full check once it has made some progress; settings.interrupted ends it without. May be empty.
  std::function<bool()> time_is_up;

  Notice notice = ignore_notice;  // only the leader calls it
};

struct Verdict {
  std::optional<std::string> game;
  std::optional<Heap> last_heap;
  std::vector<std::string> checked;  // one line for each thing that was found to hold
  std::optional<std::string> failure;
  std::optional<Heap> wrong_heap;
  bool stopped = false;
  bool advanced = false;  // a full check that was stopped had passed some new heaps
};

}  // namespace grundy
