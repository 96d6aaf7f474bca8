#include "kernels/sequence/forecast.h"

#include <algorithm>

namespace grundy {
namespace {

constexpr double kSampleSeconds = 0.25;

// The pace is that of the later half of the time, when the kernels have learnt, or of this much at most.
constexpr double kLongestPaceSeconds = 300;

}  // namespace

Forecaster::Forecaster(const Sequence& sequence, const Settings& settings)
    : sequence_(sequence), threads_(crew_size(settings)), samples_{{0, sequence.size()}} {}

bool Forecaster::note_batch() {
  const Sample now{std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(), sequence_.size()};
  if (now.seconds < samples_.back().seconds + kSampleSeconds || now.size == samples_.back().size) return false;
  samples_.push_back(now);
  const double oldest = now.seconds - std::min(now.seconds / 2, kLongestPaceSeconds);
  while (samples_[1].seconds <= oldest) samples_.pop_front();
  return true;
}

Forecast Forecaster::forecast(Heap end, std::optional<int> threads) const {
  return forecast_between(samples_.front(), samples_.back(), end, threads.value_or(threads_));
}

Forecast Forecaster::forecast_by_total(double seconds, Heap end, int threads) const {
  return forecast_between({0, 0}, {seconds, sequence_.size()}, end, threads);
}

double Forecaster::cycles(Range heaps, int threads, Course course) const {
  double sum = 0;
  while (heaps.size() > 0) {
    const Heap step = std::min(heaps.first / 4 + 1, heaps.size());
    sum += static_cast<double>(step) * sequence_.load_at(heaps.first + step / 2, threads, course).cycles;
    heaps.first += step;
  }
  return sum;
}

Forecast Forecaster::forecast_between(Sample then, Sample now, Heap end, int threads) const {
  const double seconds = now.seconds - then.seconds;
  const double cycle_seconds = seconds / cycles({then.size, now.size}, threads_, Course::kUnchanged);
  const auto need = [&](Course course) {
    return Need{cycle_seconds * cycles({sequence_.size(), end}, threads, course),
                sequence_.load_at(end, threads, course)};
  };
  return {static_cast<double>(now.size - then.size) / seconds, now.seconds, sequence_.settled(), need(Course::kCalming),
          need(Course::kUnchanged)};
}

}  // namespace grundy
