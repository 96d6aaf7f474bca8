#include "workflow/verify/run_check.h"

#include "workflow/store/chunk.h"
#include "workflow/store/retention.h"
#include "workflow/system/host.h"
#include "workflow/verify/ledger_file.h"
#include "workflow/verify/verify.h"

namespace grundy {

Verdict catch_up(const Path& folder, const Index& index, const Settings& settings, const Notice& notice) {
  const Statistics& statistics = index.summary.statistics;
  VerifyRequest request;
  request.from = ledger_standing(folder, index.layout.run_id, statistics).verified_to().value_or(-1) + 1;
  if (request.from == statistics.size) return {};
  notice("first checking " + heaps_text({request.from, statistics.size}) + ", which the ledger lacks");
  request.folder = folder;
  request.full = request.skips_rest = true;
  request.settings = settings;
  request.settings.ranks = nullptr;
  request.notice = notice;
  Team alone(nullptr);
  return verify_run(request, alone);
}

RunCheck::RunCheck(Path folder, const Index& index, Keep keep, Sequence& sequence, Settings settings, Notice notice)
    : folder_(std::move(folder)),
      index_(index),
      counts_(keep == Keep::kWaypoints || total_size(index.layout.stored()) < index.summary.statistics.size),
      sequence_(sequence),
      settings_(std::move(settings)),
      notice_(std::move(notice)),
      length_(crew_size(settings_)) {
  const Statistics& statistics = index.summary.statistics;
  const bool earlier = !ledger_standing(folder_, index.layout.run_id, statistics).passed.empty();
  ledger_ = earlier ? sound_ledgers(folder_).own.value_or(Ledger{}) : Ledger{};
  ledger_.owner = owner_here(folder_);
  ledger_.run_id = index.layout.run_id;
  ledger_.stored_signature.reset();
}

// The checker takes the engine's classes, since only those class the values that are yet to come. It looks at them
// again as the run doubles, if they left too many heaps rare.
void RunCheck::adapt(const SequenceState& state, Heap first) {
  const auto classes =
      state.space ? std::optional(Classes{state.space->mask.bits, state.space->mask.phase}) : std::nullopt;
  if (!checker_ || classes != classes_ || (classes && first > 2 * made_at_ && !checker_->is_sparse())) {
    checker_.reset();
    Statistics statistics = index_.summary.statistics;  // the sinks lag
    read_in_pieces(sequence_, {statistics.size, first},
                   [&](Heap /*first*/, auto values) { statistics.append(values); });
    const auto open_splits = [this](Heap heap) {
      return splits_for_check(sequence_.game(), sequence_.state(), heap, sequence_.at_hand(), settings_);
    };
    const DeepCheck deep{open_splits, ledger_.begun, [this](const SplitsLeft& left) { note(left); }};
    checker_ = make_checker(sequence_.game(), statistics, state, sequence_, kMaxHeap, settings_,
                            {.deep = deep, .classes = classes});
    classes_ = classes;
    made_at_ = first;
  }
  // The checker also needs both parts of the splits that have an early rare part.
  const SparseSpace space = state.space.value_or(SparseSpace{});
  checker_->expect_depth(std::max(witness_depth(state), space.late.empty() ? space.last_rare : space.last_early));
}

// A window proof would rest on what the state claims of these heaps. If that is checked now, the proof needs no second
// sweep.
std::optional<Shallowness> RunCheck::assume_claim(const SequenceState& state, Heap first) {
  const SparseSpace space = state.space.value_or(SparseSpace{});
  const Shallowness claim{classes_.value_or(Classes{}), std::max({space.last_rare, space.deepest_witness, Heap{1}})};
  const bool claimed = state.space && first >= space.since && space.late.empty() && state.largest < kNoHeap;
  const WindowHypotheses hypotheses{claim.classes, claim.depth, {first, kMaxHeap}};
  return checker_->assume(claimed ? std::optional(hypotheses) : std::nullopt) ? std::optional(claim) : std::nullopt;
}

void RunCheck::note(const SplitsLeft& left) {
  ledger_.note(left);
  report_splits(left, settings_);
  const auto now = std::chrono::steady_clock::now();
  if (!unsaved_since_) unsaved_since_ = now;
  if (now - *unsaved_since_ > kLedgerInterval) save_splits();
}

// Its entries may go past the last checkpoint, so they stay as they were saved.
void RunCheck::save_splits() try {
  unsaved_since_.reset();
  Ledger saved;
  replace_own_ledger(folder_, [&](const std::optional<Ledger>& recent) -> const Ledger& {
    if (!recent || recent->run_id != ledger_.run_id) throw Error("the ledger is missing");
    saved = *recent;
    saved.begun = ledger_.begun;
    return saved;
  });
  saved_splits_ = true;
} catch (const Error& error) {
  notice_(std::string("the check of this heap's splits is not recorded: ") + error.what());
}

// Nobody knows yet which heaps a checkpoint will store, so each chunk is a part.
Ledger::Entry RunCheck::entry_for(Range heaps, bool counts) {
  Ledger::Entry entry{{}, GRUNDY_VERSION, 0, {}, host_name(), utc_text(std::time(nullptr))};
  if (!counts) return entry;
  Tally& whole = entry.tally.emplace(heaps.first);
  for (; heaps.size() > 0; heaps.first = whole.range().heaps.end) {
    Tally tally(heaps.first);
    read_in_pieces(checker_->held(), first_chunk_of(heaps), [&](Heap /*first*/, auto values) { tally.append(values); });
    entry.parts.push_back(tally.range());
    whole.append(tally);
  }
  return entry;
}

void RunCheck::pass(Range heaps, const std::function<void()>& proving) try {
  const SequenceState state = sequence_.state();
  adapt(state, heaps.first);
  const std::optional<Shallowness> shallow = assume_claim(state, heaps.first);
  Ledger::Entry entry;
  const auto count = [&] { entry = entry_for(heaps, counts_ && state.largest < kNoHeap); };
  CheckedRange checked;
  length_.time(heaps.size(), [&] { checked = checker_->check(heaps, {proving, count}); });
  entry.range = checked;
  entry.shallow = shallow;
  ledger_.add(std::move(entry));
  std::vector<Range> kept = kept_under_waypoints(state_to_store(state));
  std::ranges::copy(index_.layout.stored(), std::back_inserter(kept));
  ledger_.join_parts_outside(joined(std::move(kept)));
  unsaved_since_.reset();
} catch (const Interrupted&) {
  if (unsaved_since_) save_splits();
  throw;
} catch (const WrongValue&) {
  throw;
} catch (const Refuted& error) {
  throw WrongValue(std::string("the check fails: ") + error.what(), error.heap());
}

void RunCheck::confirm(const Ranges& stored) {
  for (const Range& range : stored) {
    for (const Heap end : {range.first, range.end}) ledger_.cut(end, sequence_.at_hand());
  }
  ledger_.fit_parts(stored);
  const Statistics& statistics = index_.summary.statistics;
  if (!ledger_.gaps({0, statistics.size}).empty() || ledger_.joined_signature() == statistics.signature) return;
  throw WrongValue("the values that were counted are not those that were checked");
}

void RunCheck::record() try {
  ledger_.size = index_.summary.statistics.size;
  ledger_.signature = index_.summary.statistics.signature;
  replace_own_ledger(folder_, [&](const std::optional<Ledger>& /*recent*/) -> const Ledger& { return ledger_; });
} catch (const Error& error) {
  notice_(std::string("the check of this checkpoint is not recorded: ") + error.what());
}

}  // namespace grundy
