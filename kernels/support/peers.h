// The ranks that share one sequence, as the kernels see them. All make the same calls, in the same order.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "kernels/support/crew.h"

namespace grundy {

class Peers {
 public:
  virtual ~Peers() = default;

  // Every rank gets the bytes of rank 0.
  virtual void broadcast(std::span<std::byte> bytes) = 0;

  // Every rank gets all messages, end to end in the order of the ranks. It calls `chore`, if any, while it waits.
  virtual std::string gather(std::string_view message, const Crew::Chore& chore) = 0;
};

// One rank's part of some work. The threads of all ranks are its members, numbered rank by rank.
struct Share {
  int threads = 1;
  int first_member = 0;
  int members = threads;
  Peers* peers = nullptr;  // null if this rank has all the work

  bool has_member(std::int64_t member) const { return member >= first_member && member < first_member + threads; }

  std::string gather(std::string message, const Crew::Chore& chore = {}) const {
    return peers != nullptr ? peers->gather(message, chore) : std::move(message);
  }
};

}  // namespace grundy
