// The unit of a survey's work: one standard form's run, and the rows of the codes that have its values.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/support/messages.h"
#include "workflow/run/runner.h"
#include "workflow/survey/patterns.h"
#include "workflow/survey/survey_row.h"

namespace grundy {

struct SurveyOptions {
  Path folder;
  Heap to = 0;
  std::optional<Keep> keep;                // by default as each run did last, and for a new run waypoints
  std::optional<bool> verify;              // as in RunRequest
  std::optional<double> seconds_per_game;  // over all resumes
  double checkpoint_seconds = RunRequest{}.checkpoint_seconds;
  std::uint64_t memory_bytes = 0;                     // for each game; 0 for its share of the node
  std::function<bool()> stop = [] { return false; };  // polled on any thread; true on one rank stops them all
  Notice notice = ignore_notice;                      // called on any thread
};

// The rows, still waiting, of games whose standard forms differ only in idle moves.
using FormJob = std::vector<SurveyRow>;

// What follows from the game's name alone.
SurveyRow waiting_row(const Game& game);

// The row's standard form without its idle moves. The theorems join two games exactly when these are equal.
Game bare_form(const SurveyRow& row);

// In an order that depends only on the games.
std::vector<FormJob> plan_jobs(const GameNames& games);

// What a running job must heed. Another thread keeps it up to date.
struct Directions {
  std::atomic<bool> stop = false;
  std::atomic<int> threads = 1;  // for each game; it grows as other games end

  // Called on a job's thread before it starts more. Returns how many CPUs they will have.
  std::function<int()> claim_cpus;
};

// Fills in the rows. A failure goes into them and is not thrown.
void run_job(FormJob& job, const SurveyOptions& options, const Directions& directions);

}  // namespace grundy
