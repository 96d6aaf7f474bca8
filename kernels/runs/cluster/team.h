// The processes that a launcher such as mpirun started together. Without a launcher the team is this process alone,
// and MPI is never initialised. Rank 0 leads: it works like the rest, while a sleeping thread answers their requests.
// A call marked collective must be made by every rank, in the same order. A rank that waits leaves its cores idle.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/invocation.h"
#include "driver/terminal/exit_code.h"

namespace grundy {

class Link;
class Team;

// A number, at first 0, that any thread of any rank may add to.
class SharedCounter {
 public:
  // Returns the number before the addition.
  std::int64_t add(std::int64_t amount);

 private:
  friend Team;
  SharedCounter(Team& team, std::int64_t key) : team_(&team), key_(key) {}

  Team* team_;
  std::int64_t key_;
};

class Team {
 public:
  // Null for a team of one.
  explicit Team(std::unique_ptr<Link> link);
  ~Team();

  int rank() const;
  int size() const;
  bool leads() const { return rank() == 0; }

  // Collective. Runs `step` and waits until every rank has. If it threw on any rank, this throws on all.
  // The leader calls `while_waiting` every so often until the others are done.
  void together(const std::function<void()>& step, const std::function<void()>& while_waiting = {});

  // Collective. Every rank gets the leader's text.
  std::string broadcast(const std::string& text);

  // Collective. Every rank gets all texts, in rank order.
  std::vector<std::string> gather(const std::string& text);

  // Collective. One counter for the team, or one for each node.
  SharedCounter counter();
  SharedCounter node_counter();

  // Any thread. Once this has returned, the text is among those that the leader will receive.
  void send_to_leader(const std::string& text);
  // What has been sent since the last call.
  std::vector<std::string> received();

  // At most `usable`, and fewer where other ranks run on the same CPUs, or under the same quota.
  int share_of_cpus(int usable) const;

  // The value of --threads; without one, this rank's share. Throws InputError.
  int threads_of_rank(const std::optional<std::string>& given) const;

  // The ranks on this node, this one included.
  std::vector<int> neighbours() const;

  // Lets the calling thread, and those that it starts, run on its neighbours' CPUs too. Returns how many it then has.
  int borrow_cpus() const;

 private:
  friend SharedCounter;
  friend ExitCode run_as_team(const Invocation& invocation, const std::function<ExitCode(Team&)>& body);
  struct State;

  std::unique_ptr<State> state_;
};

// Runs `body` on every rank. The leader's exit code or exception is the job's; the other ranks end with 0, since a
// launcher kills a job at its first failure. An exception outside `Team::together` is printed and aborts the job.
// Throws InputError if a launcher started several copies that cannot meet, or gave them different jobs.
// It may start the program again, so nothing may have been read or written before.
ExitCode run_as_team(const Invocation& invocation, const std::function<ExitCode(Team&)>& body);

}  // namespace grundy
