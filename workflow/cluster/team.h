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

#include "workflow/cluster/link.h"

namespace grundy {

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

  // Collective. Every rank gets the leader's answer, so that all take the same way.
  bool leader_says(bool yes) { return !broadcast(yes ? "yes" : "").empty(); }

  // Collective. Every rank gets all texts, in rank order.
  std::vector<std::string> gather(const std::string& text);

  // Collective. One counter for the team, or one for each node.
  SharedCounter counter();
  SharedCounter node_counter();

  // Any thread. Once this has returned, the text is among those that the leader will receive.
  void send_to_leader(const std::string& text);
  // What has been sent since the last call.
  std::vector<std::string> received();

  // As many as were asked for; by default, this rank's share of the CPUs and the quota that others have too.
  int threads_of_rank(std::optional<int> asked) const;

  // The ranks on this node, this one included.
  std::vector<int> neighbours() const;

  // Lets the calling thread, and those that it starts, run on its neighbours' CPUs too. Returns how many it then has.
  int borrow_cpus() const;

  // Only if there are several ranks.
  Link& link() const;

  // Whether the last `together` threw. After any other exception the other ranks may be waiting, and must be aborted.
  bool all_threw() const;
  void abort(int code);

 private:
  friend SharedCounter;
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace grundy
