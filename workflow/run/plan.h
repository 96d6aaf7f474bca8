// What a run will take, from computing its next heaps in memory for a few seconds. It writes nothing.
#pragma once

#include "workflow/store/run_reader.h"

namespace grundy {

struct PlanRequest {
  Heap to = 0;
  std::optional<Keep> keep;    // as in RunRequest
  std::optional<bool> verify;  // likewise
  Settings settings;           // its threads may be more than this machine has
  double probe_seconds = 4;
};

struct Resources {
  double seconds = 0;
  double memory_bytes = 0;      // at the peak
  double disk_bytes = 0;        // of the whole folder, at the end
  double other_disk_bytes = 0;  // the same under the other Keep
  FileCounts files = {};
  double verify_seconds = 0;  // of a later full check of the whole run
};

// What it would add if the heap half way to the target were rare, which is where that takes the most disk.
struct LateRareHeap {
  Heap heap = 0;
  double more_seconds = 0;
  double disk_bytes = 0;  // of the whole folder
};

struct Plan {
  Keep keep = Keep::kAll;
  Heap first = 0;   // of the heaps that are still to be computed
  Heap probed = 0;  // the last heap that the probe proved
  std::optional<Proof> period;
  std::optional<Heap> last_rare;  // so far, if the engine uses a sparse space
  int useful_threads = 1;
  bool verifies = false;

  // If the game's shape may still change, this holds if it calms down soon, and `unchanged` if it goes on as now.
  Resources resources;
  std::optional<Resources> unchanged;
  std::optional<LateRareHeap> late;  // for a game with a sparse space, and a target far beyond the probe
};

Plan plan_new_run(const Game& game, const PlanRequest& request);
Plan plan_extension(RunReader& run, const PlanRequest& request);

}  // namespace grundy
