#include "workflow/verify/full_check.h"

#include <algorithm>

#include "kernels/support/packing.h"
#include "workflow/verify/checker_setup.h"
#include "workflow/verify/ledger_file.h"

namespace grundy {
namespace {

// The basis, what is begun, and then the pieces.
std::string packed_plan(const FullCheckBasis& basis, const Recorder& recorder, int ranks) {
  const std::vector<Range> pieces = recorder.pieces(ranks);
  std::string bytes;
  put_field(bytes, basis);
  put_field(bytes, splits_text(recorder.begun()));
  put_fields(bytes, std::span(pieces));
  return bytes;
}

// Calls `report` for each stretch that passes, until it returns false. Stretches end where a `stored` range begins or
// ends. The values of each also go to `take`, on any thread.
void check_piece(RangeChecker& checker, Range piece, const Ranges& stored, int threads,
                 const std::function<void(Heap, std::span<const Value>)>& take,
                 const std::function<bool(const CheckedRange&)>& report) {
  StretchLength length(threads);
  while (piece.size() > 0) {
    Range heaps = overlap(piece, {0, piece.first + length.heaps()});
    if (const auto next = std::ranges::upper_bound(stored, piece.first, {}, &Range::end); next != stored.end()) {
      heaps.end = std::min(heaps.end, next->contains(piece.first) ? next->end : next->first);
    }
    RangeChecker::Meanwhile meanwhile;
    if (take) meanwhile.on_any_thread = [&] { read_in_pieces(checker.held(), heaps, take, kChunkHeaps); };
    if (threads > 1) meanwhile.read_to = std::min(piece.end, heaps.end + length.heaps());
    CheckedRange stretch;
    length.time(heaps.size(), [&] { stretch = checker.check(heaps, meanwhile); });
    piece.first = heaps.end;
    if (!report(stretch)) return;
  }
}

}  // namespace

void check_fully(const VerifyRequest& request, Team& team, RunReader* run, const FullCheckBasis& basis,
                 SummaryCheck* summary, Verdict& verdict) {
  std::optional<Recorder> recorder;
  team.together([&] {
    try {
      if (run != nullptr) recorder.emplace(request, *run, basis);
    } catch (const Interrupted&) {
      verdict.stopped = true;
    }
  });
  const auto receive = [&] {
    if (recorder) recorder->receive(team.received());
  };
  const std::string plan = team.broadcast(recorder ? packed_plan(basis, *recorder, team.size()) : "");
  if (plan.empty()) return;
  std::string_view bytes = plan;
  FullCheckBasis shared_basis;
  take_field(bytes, shared_basis);
  std::string begun;
  take_field(bytes, begun);
  std::vector<Range> pieces;
  while (!bytes.empty()) take_field(bytes, pieces.emplace_back());

  // After a failure the earlier pieces go on, since they may hold an earlier wrong heap.
  SharedCounter next = team.counter();
  SharedCounter failures = team.counter();
  SharedCounter dropped = team.counter();  // how many of the last pieces no longer matter
  const auto matters = [&](std::int64_t piece) { return piece < std::ssize(pieces) - dropped.add(0); };

  const auto work = [&] {
    std::unique_ptr<RunReader> own_run;
    std::unique_ptr<RangeChecker> checker;
    std::optional<Tally> tally;
    std::exception_ptr uncountable;  // it waits, since the check may name a wrong heap
    const auto count = [&](Heap first, std::span<const Value> values) {
      if (summary != nullptr) return summary->add(first, values);
      try {
        (tally ? *tally : tally.emplace(first)).append(values);
      } catch (const Refuted&) {
        uncountable = std::current_exception();
      }
    };
    std::int64_t piece = 0;
    CheckedRange reached;
    const auto fail = [&](const Error& error, std::optional<Heap> heap) {
      team.send_to_leader(StretchReport{reached, {}, error.what(), heap}.packed());
      if (failures.add(1) == 0) dropped.add(std::ssize(pieces) - 1 - piece);
    };
    const auto open_splits = [&](Heap heap) {
      return splits_for_check(run->game(), run->summary().state, heap, *run, request.settings);
    };
    const auto note = [&](const SplitsLeft& left) {
      team.send_to_leader(StretchReport{.stretch = {}, .begun = splits_text({&left, 1})}.packed());
      receive();
      report_splits(left, request.settings);
    };
    try {
      while (matters(piece = next.add(1))) {
        if (run == nullptr) run = (own_run = request.open()).get();
        if (!checker) {
          checker = make_checker(
              run->game(), run->statistics(), run->summary().state, *run, shared_basis.heaps.end, request.settings,
              {.hypotheses = shared_basis.hypotheses,
               .open = [&] { return run->another(request.settings); },
               .deep = run->has_files() ? DeepCheck{open_splits, splits_of_text(begun), note} : DeepCheck{}});
        }
        reached.heaps = pieces[piece];
        check_piece(*checker, pieces[piece], run->stored(), crew_size(request.settings),
                    summary != nullptr || shared_basis.counts ? std::function(count) : nullptr,
                    [&](const CheckedRange& stretch) {
                      if (uncountable) std::rethrow_exception(uncountable);
                      reached.heaps.first = stretch.heaps.end;
                      team.send_to_leader(StretchReport{stretch, tally ? tally->text() : ""}.packed());
                      tally.reset();
                      receive();
                      if (request.time_is_up && request.time_is_up()) throw Interrupted();
                      return matters(piece);
                    });
      }
    } catch (const Interrupted&) {
      return;  // the gap in the ledger says so
    } catch (const Refuted& error) {
      fail(error, error.heap());
    } catch (const Error& error) {
      fail(error, std::nullopt);
    }
  };
  team.together(work, receive);
  team.together([&] {
    receive();
    if (recorder) recorder->conclude(summary, verdict);
  });
}

}  // namespace grundy
