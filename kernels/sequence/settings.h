// How a sequence is computed. No setting changes a value.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "kernels/mex/space/shape.h"
#include "kernels/support/errors.h"
#include "kernels/support/peers.h"

namespace grundy {

// Where the engine changes method. Tests lower these to reach every path within a few thousand heaps.
struct Thresholds {
  Heap propose_from = 1 << 13;           // the first heap that may be proposed
  Heap whole_history = Heap{1} << 26;    // a game with a sparse space keeps every value until this heap,
  Heap shortest_window = Heap{1} << 22;  // and then a prefix and a window, each at least this long
  Heap late_from = Heap{1} << 23;        // a few rare heaps past this one, and far past all others, are late
  Value tuned_values = 1 << 15;          // a game that reaches this value leaves the 16-bit kernels
  bool always_propose = false;           // propose wherever that can be done, whether or not it pays
  std::optional<Rung> rung = {};         // propose and witness by this, whatever the others cost
  bool always_share = false;             // give other ranks work wherever that can be done
  bool oversubscribe = false;            // start every thread asked for, even with fewer processors
  double spot_check_share = 0.01;        // of a kernel's time, spent on checking it against the scalar method
};

inline constexpr int kMaxThreads = 4096;

// A part of the work that may take long.
struct Stage {
  std::string_view name;
  bool counts_heaps = false;
};

// The ranks that share a sequence, as rank 0 sees them.
struct Ranks {
  Share share;
  std::int64_t orders = 0;  // given so far
  bool at_work = false;     // still set after an exception if the others are left waiting, and must be aborted
};

struct Settings {
  int threads = 1;
  bool fit_threads = false;        // start only as many of them as the game's shape can use
  Ranks* ranks = nullptr;          // whose other members are in `follow`
  std::uint64_t memory_bytes = 0;  // a cap on the values held in memory; 0 for none

  // Polled during work that may take over a second, which then throws Interrupted. May be empty.
  std::function<bool()> interrupted = {};

  // Is told, on the calling thread, how far a stage has come. One stage may run within another. May be empty.
  std::function<void(Stage, Heap done, Heap total)> progress = {};

  Thresholds thresholds = {};

  void report(Stage stage, Heap done, Heap total) const {
    if (progress) progress(stage, done, total);
  }

  void poll() const {
    if (interrupted && interrupted()) throw Interrupted();
  }

  // Reports, and polls.
  void go_on(Stage stage, Heap done, Heap total) const;
};

// How many threads to start: more than there are processors would only wait for each other.
int crew_size(const Settings& settings);

}  // namespace grundy
