// Messages between ranks: all that Team needs of MPI. Any thread may call; waiting sleeps instead of spinning.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "kernels/support/messages.h"

namespace grundy {

class Link {
 public:
  enum class Channel { kRequest, kReply, kGather };

  struct Message {
    int rank = 0;
    std::string text;
  };

  virtual ~Link() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;

  // Messages from one rank on one channel arrive in order.
  virtual void send(Channel channel, int rank, const std::string& text) = 0;

  // A message that has arrived from `rank`, or from any rank.
  virtual std::optional<Message> poll(Channel channel, std::optional<int> rank) = 0;

  // Ends every rank.
  virtual void abort(int exit_code) = 0;
};

// Initialises MPI, until the link is destroyed. Null if the program was built without MPI.
std::unique_ptr<Link> open_mpi_link();

// Null unless a launcher started several ranks. Throws InputError if they should meet and cannot.
std::unique_ptr<Link> link_launched_ranks(const Notice& notice);

}  // namespace grundy
