// What a check is asked to do, and what it finds.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/support/messages.h"
#include "kernels/support/ranges.h"
#include "workflow/store/run_reader.h"

namespace grundy {

inline constexpr std::int64_t kMaxSamples = 10'000'000;

struct VerifyRequest {
  std::filesystem::path folder;

  // Gives the values and what is claimed of them, on any rank. If it is empty, they are the run in the folder.
  std::function<std::unique_ptr<RunReader>()> source;
  std::unique_ptr<RunReader> open() const { return source ? source() : std::make_unique<RunReader>(folder, settings); }

  std::int64_t samples = 0;
  bool full = false;
  bool again = false;         // a full check of these heaps takes nothing from the ledger
  bool keeps_ledger = true;   // if not, a full check neither trusts nor writes one
  bool skips_rest = false;    // a full check of only some heaps leaves out all that would read the others
  bool tells_earlier = true;  // if not, the verdict's lines are the same whatever the ledger already had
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
  std::vector<std::string> checked;      // one line for each thing that was found to hold
  std::vector<std::string> not_checked;  // and for each that the folder does not allow to check
  std::vector<std::string> claims;       // and for each check by someone else that the folder records
  std::optional<std::string> failure;
  std::optional<Heap> wrong_heap;
  bool stopped = false;
  Heap heaps_checked = 0;        // by a full check, in this call
  bool advanced = false;         // it passed a new heap, or recorded more of one heap's splits
  bool checked_earlier = false;  // it took others from the ledger
  bool resumable = true;         // false if the same command would start from the beginning
};

// Runs one step of a check. Its failure replaces an earlier one only if it names a heap. False if it did not pass.
bool attempt(Verdict& verdict, const std::function<void()>& step);

// Throws InputError if they go past `last_heap`.
Range requested_heaps(const VerifyRequest& request, Heap last_heap);

// One object on one line, with its newline.
std::string verdict_json(const Verdict& verdict);

}  // namespace grundy
