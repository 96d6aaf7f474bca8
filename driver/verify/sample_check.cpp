#include "driver/verify/sample_check.h"

#include <algorithm>
#include <mutex>
#include <random>
#include <set>

#include "kernels/check/all_moves.h"
#include "kernels/check/findings.h"
#include "kernels/rules/messages.h"
#include "kernels/sequence/job_queue.h"

namespace grundy {
namespace {

// So many heaps are read once and shared by all threads. A longer run is streamed for each sample.
constexpr Heap kMostHeld = Heap{1} << 26;

class HeldValues : public ValueSource {
 public:
  HeldValues(ValueSource& source, Heap size) : values_(size) {
    if (size > 0) source.read(0, values_);
  }

  void read(Heap first, std::span<Value> values) override {
    std::copy_n(values_.begin() + first, values.size(), values.begin());
  }
  std::span<const Value> below(Heap heap) const { return std::span(values_).first(heap); }

 private:
  std::vector<Value> values_;
};

// Floyd's method. Ascending.
std::vector<Heap> choose(Range heaps, std::int64_t count) {
  std::mt19937_64 random(std::random_device{}());
  std::set<Heap> chosen;
  for (Heap last = heaps.end - std::min(count, heaps.size()); last < heaps.end; ++last) {
    if (!chosen.insert(std::uniform_int_distribution<Heap>(heaps.first, last)(random)).second) chosen.insert(last);
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace

std::string check_sample(RunReader& run, Range heaps, std::int64_t count, const Settings& settings) {
  const std::vector<Heap> chosen = choose(heaps, count);
  const auto octal = as_octal(run.game());
  const bool holding = !octal || chosen.back() <= kMostHeld;
  HeldValues held(run, holding ? chosen.back() + 1 : 0);
  ValueSource& values = holding ? static_cast<ValueSource&>(held) : run;

  std::mutex mutex;
  std::optional<Refuted> lowest;
  const auto superseded = [&](Heap heap) { return lowest && lowest->heap() < heap; };
  JobQueue jobs(std::ssize(chosen), [&](std::int64_t number) {
    const Heap heap = chosen[number];
    if (const std::lock_guard lock(mutex); superseded(heap)) return;
    if (settings.interrupted && settings.interrupted()) throw Interrupted();
    Value stated = 0;
    values.read(heap, {&stated, 1});
    const Value enough = std::min(stated, run.statistics().max_value()) + 1;
    const Value right = octal ? value_by_all_splits(*octal, values, heap, enough, settings.interrupted)
                              : value_by_all_moves(run.game().rules(), held.below(heap), enough, settings.interrupted);
    const std::lock_guard lock(mutex);
    if (right != stated && !superseded(heap)) lowest = Refuted::wrong_value(heap, stated, right);
  });
  jobs.finish(holding ? settings.threads : 1);
  if (lowest) {
    throw Refuted(std::string(lowest->what()) + "; --full finds whether an earlier heap is the cause", lowest->heap());
  }
  return with_commas(std::ssize(chosen)) + " of " + heaps_text(heaps) +
         ", chosen at random, follow from the heaps below them over all their moves";
}

}  // namespace grundy
