// A run in words, for the program and the Python package alike.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "workflow/run/run_status.h"

namespace grundy {

// Such as "42s", "5m 07s", "3h 20m" or "12d 04h".
std::string duration_text(double seconds);

// Such as "26.1 k heaps/s".
std::string rate_text(double heaps_a_second);

// Such as "at least 3h 20m left".
std::string time_left_text(const Pace& pace);

// Of a figure that is `calming` if rare heaps die out. It has an `unchanged` one only while they may keep coming.
std::string estimate_text(double calming, std::optional<double> unchanged, std::string (*text)(double));

// Each has a label, such as "maximum", and its text.
using Facts = std::vector<std::pair<std::string, std::string>>;

Facts summary_facts(const RunSummary& summary, const std::optional<RunWriter>& writer);

// Tells of each late rare heap from this heap on, unless the run has so many that the log must do.
void announce_late_heaps(const SequenceState& state, Heap from, const Notice& notice);

// For a finished run that was asked to keep something else.
std::string unchanged_keep_text(Keep kept);

}  // namespace grundy
