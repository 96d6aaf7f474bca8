#include "workflow/run/early_warnings.h"

#include <utility>

#include <fmt/format.h>

#include "workflow/run/disk_check.h"
#include "workflow/run/wording.h"

namespace grundy {
namespace {

constexpr double kSecondsBeforeWarning = 1;  // of steady pace, so two in all; most periods have shown by then
constexpr double kWarnedSeconds = 30 * 86'400;

}  // namespace

void EarlyWarnings::consider(const Forecast& forecast, const Notice& notice) {
  if (forecast.timed_seconds < kSecondsBeforeWarning) return;
  const auto unchanged = [&](double figure) { return forecast.settled ? std::nullopt : std::optional(figure); };
  const Need& likely = forecast.sparse ? forecast.calming : forecast.unchanged;  // most sparse games calm down
  const std::string lead = "unless a period is proved first, heap " + with_commas(to_);
  if (likely.seconds > kWarnedSeconds && !std::exchange(told_time_, true)) {
    notice(lead + " takes " +
           estimate_text(forecast.calming.seconds, unchanged(forecast.unchanged.seconds), duration_text));
  }
  if (likely.load.bytes > memory_cap_ && !std::exchange(told_memory_, true)) {
    const bool surely = forecast.calming.load.bytes > memory_cap_;
    notice(
        fmt::format("{} {} not fit in memory: the limit is {}, and it needs {}", lead, surely ? "does" : "may",
                    size_text(memory_cap_),
                    estimate_text(forecast.calming.load.bytes, unchanged(forecast.unchanged.load.bytes), size_text)));
  }
}

std::optional<Forecast> EarlyWarnings::watch(const Sequence& sequence, const Settings& settings, const Notice& notice) {
  if (!forecaster_) forecaster_.emplace(sequence, settings);
  if (!forecaster_->note_batch()) return std::nullopt;
  const Forecast forecast = forecaster_->forecast(to_ + 1);
  consider(forecast, notice);
  return forecast;
}

}  // namespace grundy
