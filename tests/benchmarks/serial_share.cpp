// Measures the share of the engine's work that only one thread can do. The whole engine, with the period search and
// statistics, is laid out for a large team but run on one thread. The linker wraps every call whose work other threads
// could take, so that it is timed. What is left of the total time is the serial share.
#include <omp.h>

#include <chrono>

#include "kernels/mex/propose/proposer.h"
#include "kernels/mex/witness/witnesser.h"
#include "kernels/period/advance.h"
#include "kernels/sequence/statistics/statistics.h"
#include "tests/benchmarks/registry.h"
#include "tests/benchmarks/steady_state.h"
#include "tests/planted/wrap.h"
#include "tests/sequence/recording.h"

namespace grundy {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kNodeThreads = 64;

// Adds up the time of the work that other threads could take. It is armed only while one thread runs.
struct ShareableClock {
  bool armed = false;
  std::optional<Clock::time_point> started;
  Clock::duration total{};
  Clock::duration waiting{};  // by how much each loop's longest job exceeded an even share

  // Returns false if the clock is not armed, or is running already.
  bool start() {
    if (!armed || started) return false;
    started = Clock::now();
    return true;
  }
  void stop() {
    if (!started) return;
    total += Clock::now() - *started;
    started.reset();
  }
} shareable;

template <class Work>
void time_shareable(const Work& work) {
  const bool outermost = shareable.start();
  work();
  if (outermost) shareable.stop();
}

// Runs a loop's jobs one by one, and notes how long a team of so many threads would wait for the longest.
void time_loop(int threads, std::int64_t count, const Job& job) {
  Clock::duration all{};
  Clock::duration longest{};
  for (std::int64_t number = 0; number < count; ++number) {
    const Clock::time_point start = Clock::now();
    job(number);
    const Clock::duration took = Clock::now() - start;
    all += took;
    longest = std::max(longest, took);
  }
  shareable.waiting += std::max(longest - all / threads, Clock::duration{});
}

// Times a proposer's tasks as shareable work. The clock keeps running from one task to the next, since taking a task is
// not serial work either.
class TimedProposer : public Proposer {
 public:
  explicit TimedProposer(std::unique_ptr<Proposer> real) : real_(std::move(real)) {}

  Schedule start(HistoryView history, Range heaps, Value largest) override {
    Schedule schedule = real_->start(history, heaps, largest);
    ahead_ = schedule.levels.front().lookahead > 0;
    return schedule;
  }
  void prepare(HistoryView history, std::int64_t block, int level, int task) override {
    if (ahead_) shareable.start();
    real_->prepare(history, block, level, task);
  }
  void adapt(const Shape& shape) override { real_->adapt(shape); }
  Cost cost() const override { return real_->cost(); }
  Heap earliest() const override { return real_->earliest(); }
  void propose_block(HistoryView history) override {
    shareable.stop();
    real_->propose_block(history);
  }
  void withdraw() override {
    shareable.stop();
    real_->withdraw();
  }
  void take_rare_heap() override { real_->take_rare_heap(); }

 private:
  std::unique_ptr<Proposer> real_;
  bool ahead_ = false;
};

// Stands in for the ranks: one rank holds all the threads, and this counts what the ranks would exchange.
struct CountingPeers : Peers {
  double exchanges = 0;
  double bytes = 0;

  void broadcast(std::span<std::byte> sent) override { note(sent.size()); }
  std::string gather(std::string_view message, const Crew::Chore& /*chore*/) override {
    note(message.size());
    return std::string(message);
  }
  void note(std::size_t size) {
    ++exchanges;
    bytes += static_cast<double>(size);
  }
};

struct Stretch {
  const char* code;
  Heap first;
  Heap heaps;  // so many are timed, after a quarter as many in which the kernels settle
};

void serial_share(benchmark::State& state, Stretch stretch, int members) {
  const bool ranks = members > kNodeThreads;
  SteadyState& game = steady_state(stretch.code, stretch.first);
  Recording past;
  past.values.assign(game.values.begin(), game.values.end());
  SequenceState resume{game.size(), std::nullopt, game.size(), game.size(), 0, game.largest};
  if (game.rare.count() > 0) resume.space = SparseSpace{game.rare.mask, game.rare.last(), game.size(), 0};

  CountingPeers peers;
  Ranks team{{members, 0, members, &peers}};
  Settings settings;
  settings.threads = members;
  settings.ranks = ranks ? &team : nullptr;
  settings.thresholds.oversubscribe = settings.thresholds.always_share = true;
  settings.thresholds.spot_check_share /= members;  // the share is of the wall clock, which a team would shorten

  Statistics statistics;
  StatisticsSink sink(statistics);
  sink.prepare({0, past.values})();
  Sequence sequence(Game::parse(stretch.code), settings, &past, resume);
  sequence.add_sink(sink);
  PeriodSearch search(sequence.game());
  const int active_levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  advance_and_search(sequence, &search, game.size() + stretch.heaps / 4, {});

  peers = {};
  shareable = {true, {}, {}, {}};
  const Clock::time_point start = Clock::now();
  while (state.KeepRunning()) advance_and_search(sequence, &search, sequence.size() + stretch.heaps, {});
  const std::chrono::duration<double> all = Clock::now() - start;
  shareable.armed = false;
  omp_set_max_active_levels(active_levels);

  const auto heaps = static_cast<double>(stretch.heaps);
  state.counters["per_heap"] = all.count() / heaps;
  state.counters[ranks ? "on_each_rank" : "serial_share"] = 1 - shareable.total / all;
  state.counters["waiting"] = shareable.waiting / all;
  if (!ranks) return;
  state.counters["heaps_per_exchange"] = heaps / peers.exchanges;
  state.counters["bytes_per_exchange"] = peers.bytes / peers.exchanges;
}

}  // namespace

GRUNDY_WRAP("_ZN6grundy12parallel_forEilSt8functionIFvlEE", void, parallel_for, int threads, std::int64_t count,
            Job job) {
  if (threads == 1 || count <= 1 || !shareable.start()) return real_parallel_for(threads, count, std::move(job));
  time_loop(threads, count, job);
  shareable.stop();
}

GRUNDY_WRAP("_ZN6grundy8JobQueue5offerElSt8functionIFvlEE", void, offer, JobQueue* jobs, std::int64_t count, Job job) {
  real_offer(jobs, count, [job = std::move(job)](std::int64_t number) { time_shareable([&] { job(number); }); });
}

GRUNDY_WRAP("_ZNK6grundy9Witnesser7witnessENS_11HistoryViewENS_5RangeERKSt6atomicIlE", Witnessed, witness,
            const Witnesser* witnesser, HistoryView history, Range section, const std::atomic<Heap>& wrong_from) {
  Witnessed result;
  time_shareable([&] { result = real_witness(witnesser, history, section, wrong_from); });
  return result;
}

GRUNDY_WRAP("_ZN6grundy13make_proposerERKNS_10OctalRulesERKNS_8RareListEi", std::unique_ptr<Proposer>, make_proposer,
            const OctalRules& rules, const RareList& rare, int threads) {
  std::unique_ptr<Proposer> real = real_make_proposer(rules, rare, threads);
  return threads > 1 ? std::make_unique<TimedProposer>(std::move(real)) : std::move(real);
}

void add_serial_shares() {
  constexpr Heap kMillion = Heap{1} << 20;
  const auto add = [](Stretch stretch, int members = kNodeThreads, const std::string& what = "serial_share") {
    add_benchmark(stretch.code, what, [=](benchmark::State& state) {
      serial_share(state, stretch, members);
    })->Iterations(1);
  };
  for (const char* code : {"grundy", "0.6", "0.161", "0.167", "0.106"}) add({code, 16 * kMillion, 16 * kMillion});
  for (const char* code : {"0.143", "0.007", "0.146", "0.264", "0.564"}) add({code, 4 * kMillion, 2 * kMillion});
  for (const char* code : {"0.004", "0.06", "0.164"}) add({code, kMillion, kMillion / 4});
  for (const Stretch stretch : {Stretch{"0.007", 4 * kMillion, 2 * kMillion}, {"0.06", 2 * kMillion, kMillion / 12}}) {
    for (const int members : {1, kNodeThreads, 16 * kNodeThreads})
      add(stretch, members, "nodes/" + std::to_string(members));
  }
}

}  // namespace grundy
