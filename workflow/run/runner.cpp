#include "workflow/run/runner.h"

#include <algorithm>

#include "kernels/period/advance.h"
#include "kernels/period/periodic_source.h"
#include "kernels/support/messages.h"
#include "kernels/support/simd_target.h"
#include "workflow/run/checkpoint_log.h"
#include "workflow/run/disk_check.h"
#include "workflow/run/run_watch.h"
#include "workflow/run/spare_memory.h"
#include "workflow/run/wording.h"
#include "workflow/store/run_folder.h"
#include "workflow/store/value_store.h"
#include "workflow/system/host.h"
#include "workflow/system/limits.h"
#include "workflow/verify/run_check.h"

namespace grundy {
namespace {

// The first checkpoint comes early, while it is cheap, so that readers find a run.
constexpr double kFirstCheckpointSeconds = 0.2;
constexpr Heap kFirstCheckpointHeaps = Heap{1} << 22;

constexpr double kTidySecondsAtStop = 1;
constexpr std::int64_t kSegmentsAfterFailedTidy = 16;  // before the next try

constexpr Heap kRefillHeaps = Heap{1} << 24;  // between two chances to save or stop

// A run with a time limit may well stop before the disk is full.
void report_shortage(const RunRequest& options, const std::optional<std::string>& shortage) {
  if (shortage && !options.max_seconds) throw Error(*shortage);
  if (shortage) options.notice(*shortage);
}

class Runner {
 public:
  Runner(const Game& game, const Path& path, const RunRequest& options, RunWatch::Clock::time_point start)
      : path_(path),
        options_(options),
        folder_(path, game, options.notice),
        watch_(options, folder_, start),
        index_(folder_.index()),
        summary_(index_.summary),
        keep_(options.keep.value_or(summary_.keep)),
        verifies_(options.verify.value_or(summary_.verifies)),
        first_new_(summary_.statistics.size),
        committed_(first_new_),
        earlier_seconds_(summary_.provenance.seconds),
        statistics_(summary_.statistics),
        store_(path, index_.layout, folder_.reader(), keep_, options.settings.threads) {}

  RunSummary run();

 private:
  bool searching() const { return options_.find_period && !summary_.proof; }
  bool has_period() const { return options_.find_period && summary_.proof; }

  std::string what_stands() const;
  void report_forecast(Forecast forecast);
  bool check_earlier_heaps();
  void go_on();
  void extend_or_explain();
  void extend();
  void prepare_store(Sequence& sequence);
  void refill(Sequence& sequence, const PeriodSearch& search);
  Stopped compute(Sequence& sequence, PeriodSearch& search);
  void require_memory_for_statistics() const;
  void take_proof(Sequence& sequence, const PeriodSearch& search);
  bool checkpoint_due(Heap size) const;
  void checkpoint(Sequence& sequence, const PeriodSearch& search, Stopped stopped);
  void tidy(double grace_seconds);

  const Path& path_;
  const RunRequest& options_;
  RunFolder folder_;
  RunWatch watch_;
  Index& index_;
  RunSummary& summary_;
  Keep keep_;
  bool verifies_;
  Heap first_new_;
  Heap committed_;
  double earlier_seconds_;
  double last_checkpoint_ = 0;
  std::int64_t next_tidy_ = 0;  // a segment's number
  bool storing_ = false;        // an exception meanwhile leaves the store unfit to be committed
  std::optional<CheckpointLog> log_;
  std::optional<RunCheck> check_;
  SpareMemory spare_;
  StatisticsSink statistics_;
  ValueStore store_;
};

RunSummary Runner::run() {
  try {
    go_on();
  } catch (const Error& error) {
    if (committed_ > 0) folder_.note_failure(error.what());
    if (committed_ > 0 && log_) log_->note_failure(error.what());
    throw;
  }
  complete_summary(summary_, path_, index_.layout.run_id, folder_.reader());
  return std::move(summary_);
}

void Runner::go_on() {
  const bool changed = std::exchange(summary_.verifies, verifies_) != verifies_;
  if (changed && committed_ > 0 && index_.period_search) folder_.commit();
  if (committed_ > 0 && verifies_ && !check_earlier_heaps()) return;
  if (has_period() || (committed_ > options_.to && (!searching() || index_.searched_size == committed_))) {
    if (keep_ != summary_.keep) options_.notice(unchanged_keep_text(summary_.keep));
    summary_.stopped = has_period() ? Stopped::kPeriod : Stopped::kReached;
    return;
  }
  if (!index_.period_search) throw Error("the saved period search is malformed");
  const auto standing = [&] {
    const Heap refilled = summary_.state.woken() ? total_size(index_.layout.stored()) : 0;
    return std::tuple(committed_, index_.period_search, summary_.state.deep, refilled,
                      check_ && check_->saved_splits());
  };
  const auto earlier = standing();
  const Headway by_checking = summary_.headway;
  extend_or_explain();
  const bool early = summary_.stopped == Stopped::kTime || summary_.stopped == Stopped::kSignal;
  summary_.headway = std::max(by_checking, early && standing() == earlier ? Headway::kStalled : Headway::kMade);
}

// False if that was stopped.
bool Runner::check_earlier_heaps() {
  Settings settings = options_.settings;
  settings.interrupted = [&] { return watch_.poll(); };
  const Verdict verdict = catch_up(path_, index_, settings, options_.notice);
  if (verdict.failure)
    throw WrongValue("the check fails: " + *verdict.failure + "; nothing was added", verdict.wrong_heap);
  summary_.headway = verdict.advanced ? Headway::kMade : verdict.stopped ? Headway::kStalled : Headway::kNotNeeded;
  if (verdict.stopped) summary_.stopped = watch_.cause_of_interruption();
  return !verdict.stopped;
}

void Runner::extend_or_explain() {
  try {
    extend();
  } catch (const FileError& error) {
    if (committed_ == 0) throw;
    throw FileError(error.what() + what_stands() + ", and the same command resumes it" +
                    (keep_ == Keep::kAll ? ", in less space with " + setting_text("keep waypoints") : ""));
  } catch (const WrongValue& error) {
    const std::string advice = committed_ > 0 && !verifies_ ? ", and needs grundy verify --full" : "";
    throw WrongValue(error.what() + what_stands() + advice, error.heap());
  } catch (const std::bad_alloc&) {
    spare_.release();
    throw MemoryError(out_of_memory_text() + what_stands(), 0);
  }
}

std::string Runner::what_stands() const {
  return committed_ == 0 ? "; nothing was saved"
                         : "; the checkpoint at heap " + with_commas(committed_ - 1) + " stands";
}

void Runner::report_forecast(Forecast forecast) {
  for (Load* load : {&forecast.calming.load, &forecast.unchanged.load}) {
    load->bytes = std::max(load->bytes, load->different_values * kBytesAValue);
  }
  watch_.note_pace(pace_of(forecast));
  if (options_.forecast) options_.forecast(forecast);
}

void Runner::extend() {
  CheckpointLog& log = log_.emplace(path_, summary_, options_.to);
  watch_.show_life();
  if (committed_ > 0) {
    if (keep_ == Keep::kAll) {
      report_shortage(options_, disk_shortage(path_, options_.to, folder_.reader(), summary_.state.window()));
    }
    if (earlier_seconds_ >= options_.logged_from_seconds) log.note_start();
    tidy(0);
  }

  // A checkpoint needs a heap, so a new run cannot be stopped before it has one.
  bool may_stop = committed_ > 0;
  bool saving = false;  // what is left is to check and to save the last heaps, for which a stop waits a while
  const auto must_stop = [&] { return (saving ? watch_.poll_patiently() : watch_.poll()) && may_stop; };
  Settings settings = options_.settings;
  settings.interrupted = must_stop;
  // The checker holds its own copy of the values.
  if (verifies_) settings.memory_bytes -= settings.memory_bytes / 2;
  PeriodSearch search(summary_.game, index_.period_search.value());
  WatchedArchive archive(folder_.reader(), [&](Heap heap) {
    watch_.note_reading(heap, must_stop() && summary_.statistics.size > first_new_);
  });
  std::optional<Sequence> sequence;
  try {
    sequence.emplace(summary_.game, settings, &archive, summary_.state);
  } catch (const Interrupted&) {
    summary_.stopped = watch_.cause_of_interruption();
    return;
  }
  sequence->add_sink(spare_);
  sequence->add_sink(statistics_);
  sequence->add_sink(store_);
  if (verifies_) {
    settings.interrupted = [&] { return watch_.poll_patiently() && committed_ > 0; };
    sequence->set_gate(check_.emplace(path_, index_, keep_, *sequence, settings, options_.notice));
  }
  if (options_.progress) options_.progress(committed_);
  sequence->advance(1);
  may_stop = true;

  const auto save = [&](const PeriodSearch& sound_search, Stopped stopped) {
    saving = true;
    may_stop = committed_ > 0;
    checkpoint(*sequence, sound_search, stopped);
  };
  const auto save_and_fail = [&](const PeriodSearch& sound_search, const std::string& cause, std::uint64_t needed) {
    save(sound_search, Stopped::kNot);
    throw MemoryError(cause + "; the run is saved to heap " + with_commas(committed_ - 1), needed);
  };
  Stopped stopped = Stopped::kNot;
  try {
    stopped = compute(*sequence, search);
  } catch (const Interrupted&) {
    stopped = watch_.cause_of_interruption();
  } catch (const MemoryError& error) {
    save_and_fail(search, error.what(), error.needed_bytes());
  } catch (const std::bad_alloc&) {
    if (storing_ || !sequence->can_flush()) throw;
    spare_.release();
    // The search may have been half way through a step, so it stays as it was last saved.
    save_and_fail(PeriodSearch(summary_.game, index_.period_search.value()), out_of_memory_text(), 0);
  }
  try {
    save(search, stopped);
  } catch (const Interrupted&) {
    if (committed_ == 0) throw;
    summary_ = parse_index(path_ / kIndexFile, read_index_file(path_)).summary;
    summary_.stopped = watch_.cause_of_interruption();
  }
}

void Runner::prepare_store(Sequence& sequence) {
  const SequenceState state = sequence.state();
  store_.plan(state);
  storing_ = true;
  store_.fill(intersection(needed_between_checkpoints(state), {{0, sequence.delivered()}}), sequence);
  storing_ = false;
  spare_.hold();
}

// A woken run stores every heap so far before it goes on. That may take as long as the run has, so it saves on the way.
void Runner::refill(Sequence& sequence, const PeriodSearch& search) {
  if (committed_ < sequence.size()) checkpoint(sequence, search, Stopped::kNot);
  const Ranges missing = difference({{0, committed_}}, index_.layout.stored());
  const auto shortage = disk_shortage_at_waking(path_, options_.to, sequence, sequence.state(), index_.layout.stored());
  if (shortage && !missing.empty()) throw Error(*shortage);
  for (Range rest : missing) {
    for (; rest.size() > 0; rest.first += kRefillHeaps) {
      options_.settings.report({"refill", true}, rest.first, committed_);
      storing_ = true;
      store_.fill({overlap(rest, {0, rest.first + kRefillHeaps})}, sequence);
      storing_ = false;
      if (watch_.early_stop() != Stopped::kNot) throw Interrupted();
      if (checkpoint_due(committed_)) checkpoint(sequence, search, Stopped::kNot);
    }
  }
}

Stopped Runner::compute(Sequence& sequence, PeriodSearch& search) {
  const Heap end = options_.to + 1;
  bool advanced = false;
  Heap announced = sequence.size();
  Stopped stopped = Stopped::kNot;
  Forecaster forecaster(sequence, options_.settings);
  const auto after_batch = [&] {
    spare_.release();
    advanced = true;
    watch_.note_batch(sequence.size());
    announce_late_heaps(sequence.state(), std::exchange(announced, sequence.size()), options_.notice);
    if (forecaster.note_batch()) report_forecast(forecaster.forecast(end));
    if (options_.progress) options_.progress(sequence.size());
    watch_.poll();
    prepare_store(sequence);
  };
  const auto may_go_on = [&] {
    // However short its time, a call makes some progress.
    if (advanced) {
      if (stopped = watch_.early_stop(); stopped != Stopped::kNot) return false;
      if (checkpoint_due(sequence.size())) checkpoint(sequence, search, Stopped::kNot);
    }
    if (sequence.state().woken()) refill(sequence, search);
    require_memory_for_statistics();
    return true;
  };
  last_checkpoint_ = watch_.seconds();
  prepare_store(sequence);
  advance_and_search(sequence, searching() ? &search : nullptr, end, after_batch, may_go_on);
  if (searching() && sequence.size() >= end) {
    search.finish(sequence, sequence.state());
    index_.searched_size = sequence.size();
  }
  take_proof(sequence, search);
  return has_period() ? Stopped::kPeriod : sequence.size() >= end ? Stopped::kReached : stopped;
}

void Runner::require_memory_for_statistics() const {
  const Heap values = std::ssize(summary_.statistics.values);
  const std::uint64_t limit = options_.settings.memory_bytes;
  const std::uint64_t needed = values * kBytesAValue;
  if (limit == 0 || needed <= limit) return;
  throw MemoryError("counting " + with_commas(values) + " different values needs " + with_commas(needed) +
                        " bytes of memory, and the limit is " + with_commas(limit),
                    needed);
}

void Runner::take_proof(Sequence& sequence, const PeriodSearch& search) {
  std::optional<Proof> proof = search.proof();
  if (!proof) return;
  summary_.proof = proof;
  if (proof->exceptions || proof->saltus > 0) return;
  // The proof is already kept, so an interruption here loses only the count of exceptions.
  sequence.flush();
  if (difference({{0, proof->preperiod + proof->period}}, index_.layout.stored()).empty()) {
    WatchedArchive stored(folder_.reader(), [&](Heap heap) { watch_.note_reading(heap, true); });
    proof->exceptions = PeriodicSource(stored, *proof).count_exceptions();
    summary_.proof = proof;
  }
}

bool Runner::checkpoint_due(Heap size) const {
  const double waited = watch_.seconds() - last_checkpoint_;
  if (waited >= options_.checkpoint_seconds || store_.unsealed_bytes() >= options_.segment_bytes) return true;
  return committed_ == 0 && size < options_.to / 4 &&
         (waited >= kFirstCheckpointSeconds || size >= kFirstCheckpointHeaps);
}

void Runner::checkpoint(Sequence& sequence, const PeriodSearch& search, Stopped stopped) {
  storing_ = true;
  spare_.release();
  sequence.flush();
  const SequenceState state = state_to_store(sequence.state());
  if (keep_ == Keep::kAll) {
    index_.kept.push_back({first_new_, state.size});
    index_.kept = joined(std::move(index_.kept));
  }
  Ranges wanted = kept_under_waypoints(state);
  wanted.insert(wanted.end(), index_.kept.begin(), index_.kept.end());
  wanted = joined(std::move(wanted));
  store_.fill(needed_to_resume(state), sequence);
  if (check_) check_->confirm(intersection(wanted, index_.layout.stored()));
  folder_.require_sole_writer();
  store_.seal(wanted);

  summary_.keep = keep_;
  summary_.stopped = stopped;
  summary_.state = state;
  summary_.state.largest = summary_.statistics.max_value();
  summary_.apparent = stopped == Stopped::kNot || if_plain(summary_.proof)
                          ? std::nullopt
                          : apparent_period(sequence, overlap(state.window(), sequence.state().window()));
  summary_.provenance = {GRUNDY_VERSION,
                         processor_name(),
                         simd_target(),
                         options_.settings.threads,
                         earlier_seconds_ + watch_.seconds(),
                         std::time(nullptr)};
  index_.period_search = summary_.proof ? SearchState{} : search.save();
  folder_.commit();
  committed_ = state.size;
  if (check_) check_->record();
  if (log_ && summary_.provenance.seconds >= options_.logged_from_seconds)
    log_->add(summary_, sequence, watch_.seconds());
  if (stopped == Stopped::kNot) watch_.show_life();
  tidy(stopped == Stopped::kNot ? 0 : kTidySecondsAtStop);
  last_checkpoint_ = watch_.seconds();
  storing_ = false;
}

// It comes after a commit, so that a long merge puts no work at risk. No checkpoint needs it, so it may fail.
void Runner::tidy(double grace_seconds) {
  const Layout& layout = index_.layout;
  if (layout.next_number < next_tidy_) return;
  const double grace_end = watch_.seconds() + grace_seconds;
  const auto interrupted = [&] {
    watch_.show_life();
    return watch_.seconds() >= grace_end && watch_.early_stop() != Stopped::kNot;
  };
  const auto merge = [&] { return store_.tidy(options_.most_segments, summary_.state.window(), interrupted); };
  const std::uint64_t checkpoint_bytes = std::min(layout.segments.back().bytes, options_.segment_bytes);
  if (const auto failure = folder_.try_layout(merge, checkpoint_bytes)) {
    options_.notice("leaving the files of values unmerged for now: " + *failure);
    next_tidy_ = layout.next_number + kSegmentsAfterFailedTidy;
  }
}

}  // namespace

RunSummary extend_run(const Game& game, const Path& folder, const RunRequest& options) {
  const auto start = RunWatch::Clock::now();
  if (options.keep != Keep::kWaypoints && is_unstarted_folder(folder)) {
    report_shortage(options, disk_shortage(folder, game, options));
  }
  return Runner(game, folder, options, start).run();
}

}  // namespace grundy
