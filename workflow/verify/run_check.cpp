#include "workflow/verify/run_check.h"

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

RunCheck::RunCheck(Path folder, const Index& index, Keep keep, Sequence& sequence, Settings settings)
    : folder_(std::move(folder)),
      index_(index),
      counts_(keep == Keep::kWaypoints || total_size(index.layout.stored()) < index.summary.statistics.size),
      sequence_(sequence),
      settings_(std::move(settings)),
      length_(crew_size(settings_)) {
  const Statistics& statistics = index.summary.statistics;
  const bool earlier = !ledger_standing(folder_, index.layout.run_id, statistics).passed.empty();
  ledger_ = earlier ? sound_ledgers(folder_).own.value_or(Ledger{}) : Ledger{};
  ledger_.owner = owner_here(folder_);
  ledger_.run_id = index.layout.run_id;
  ledger_.stored_signature.reset();
}

// The checker chooses its own classes, from the statistics. It chooses again when the engine does, and as the run
// doubles if it has none.
void RunCheck::adapt(const SequenceState& state, Heap first) {
  const std::optional<Mask> mask = state.space ? std::optional(state.space->mask) : std::nullopt;
  if (!checker_ || mask != mask_ || (mask && first > 2 * made_at_ && !checker_->is_sparse())) {
    checker_.reset();
    Statistics statistics = index_.summary.statistics;  // the sinks lag
    read_in_pieces(sequence_, {statistics.size, first},
                   [&](Heap /*first*/, auto values) { statistics.append(values); });
    checker_ = make_checker(sequence_.game(), statistics, state, sequence_, kMaxHeap, settings_);
    mask_ = mask;
    made_at_ = first;
  }
  // The checker also needs both parts of the splits that have an early rare part.
  const SparseSpace space = state.space.value_or(SparseSpace{});
  checker_->expect_depth(std::max(witness_depth(state), space.late.empty() ? space.last_rare : space.last_early));
}

// Its parts end where waypoints do, so that it can later be compared with the stored values alone.
Ledger::Entry RunCheck::entry_for(Range heaps, const Ranges& waypoints, bool counts) {
  Ledger::Entry entry{{}, GRUNDY_VERSION, 0, {}, host_name(), utc_text(std::time(nullptr))};
  if (!counts) return entry;
  std::vector<Range> parts = intersection({heaps}, waypoints);
  std::ranges::copy(difference({heaps}, waypoints), std::back_inserter(parts));
  std::ranges::sort(parts, {}, &Range::first);
  Tally& whole = entry.tally.emplace(heaps.first);
  for (const Range& part : parts) {
    Tally tally(part.first);
    read_in_pieces(
        checker_->held(), part, [&](Heap /*first*/, auto values) { tally.append(values); }, kChunkHeaps);
    entry.parts.push_back(tally.range());
    whole.append(tally);
  }
  return entry;
}

void RunCheck::pass(Range heaps, const std::function<void()>& proving) try {
  const SequenceState state = sequence_.state();
  adapt(state, heaps.first);
  const Ranges waypoints = counts_ ? WaypointGrid(state).below(heaps.end + 1) : Ranges{};
  Ledger::Entry entry;
  const auto count = [&] { entry = entry_for(heaps, waypoints, counts_ && state.largest < kNoHeap); };
  CheckedRange checked;
  length_.time(heaps.size(), [&] { checked = checker_->check(heaps, {proving, count}); });
  entry.range = checked;
  ledger_.add(std::move(entry), waypoints);
} catch (const WrongValue&) {
  throw;
} catch (const Refuted& error) {
  throw WrongValue(std::string("the check fails: ") + error.what(), error.heap());
}

void RunCheck::confirm() const {
  const Statistics& statistics = index_.summary.statistics;
  if (!ledger_.gaps({0, statistics.size}).empty() || ledger_.joined_signature() == statistics.signature) return;
  throw WrongValue("the values that were counted are not those that were checked");
}

void RunCheck::record(const Notice& notice) try {
  ledger_.size = index_.summary.statistics.size;
  ledger_.signature = index_.summary.statistics.signature;
  replace_own_ledger(folder_, [&](const std::optional<Ledger>& /*recent*/) -> const Ledger& { return ledger_; });
} catch (const Error& error) {
  notice(std::string("the check of this checkpoint is not recorded: ") + error.what());
}

}  // namespace grundy
