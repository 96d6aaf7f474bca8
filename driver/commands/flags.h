// What a command takes, and what the user gave it.
#pragma once

#include <map>

#include "kernels/sequence/settings.h"
#include "workflow/cluster/team.h"
#include "workflow/store/summary.h"
#include "workflow/system/files.h"
#include "workflow/system/limits.h"

namespace grundy {

struct Flag {
  enum Kind { kOptional, kRequired, kList, kSwitch };

  Kind kind;
  std::string name;  // as CLI11 takes it: "GAME" for a positional, "--to" or "-o,--output" for an option
  const char* placeholder;
  const char* help;
};

// A flag is looked up by its last spelling: "--output" for "-o,--output". The calls that parse one throw InputError,
// and give nothing if it is absent.
struct Given {
  std::map<std::string, std::vector<std::string>> texts;  // for every flag of the command
  std::vector<std::string> words;                         // as they were typed, with the program's name first

  // The version, the command and its arguments in a fixed order, without those that suit a rank to its node.
  std::string job;

  bool has(const char* flag) const { return !texts.at(flag).empty(); }
  const std::string& operator[](const char* flag) const { return texts.at(flag).at(0); }
  std::optional<std::string> text(const char* flag) const;
  std::optional<Heap> count(const char* flag) const;
  std::optional<double> seconds(const char* flag) const;
  std::optional<std::uint64_t> memory() const;
  std::optional<Keep> keep() const;
  std::optional<bool> verify() const;
  std::int64_t samples() const;  // 0 without --sample
  Bounds bounds() const;
  std::optional<Path> output_file() const;  // nothing for standard output

  // --threads, or else OMP_NUM_THREADS.
  std::optional<int> asked_threads() const;

  // With those threads, or this rank's share of the CPUs. They heed stop_requested.
  Settings settings() const;
  Settings settings(const Team& team) const;
};

}  // namespace grundy
