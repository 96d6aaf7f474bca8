#include "workflow/verify/recorder.h"

#include <algorithm>

#include "kernels/support/messages.h"
#include "kernels/support/packing.h"
#include "workflow/system/host.h"
#include "workflow/verify/checker_setup.h"
#include "workflow/verify/ledger_file.h"

namespace grundy {
namespace {

constexpr Heap kPiecesPerRank = 16;

std::uint32_t identify(const std::optional<WindowHypotheses>& claim) {
  if (!claim) return 0;
  std::vector<Value> words;
  for (const Heap number : {Heap{claim->classes.mask}, Heap{claim->classes.phase.value_or(2)}, claim->depth,
                            claim->period.first, claim->period.end}) {
    words.insert(words.end(), {static_cast<Value>(number), static_cast<Value>(number >> 32)});
  }
  return checksum(0, words) | 1;
}

}  // namespace

std::string StretchReport::packed() const {
  std::string message;
  [&](const auto&... fields) { (put_field(message, fields), ...); }(stretch, tally, failure, wrong_heap, begun);
  return message;
}

StretchReport StretchReport::unpacked(std::string_view message) {
  StretchReport report;
  auto& [stretch, tally, failure, wrong_heap, begun] = report;
  [&](auto&... fields) { (take_field(message, fields), ...); }(stretch, tally, failure, wrong_heap, begun);
  return report;
}

Recorder::Recorder(const VerifyRequest& request, RunReader& run, const FullCheckBasis& basis)
    : request_(request),
      run_(run),
      basis_(basis),
      stored_(run.stored()),
      recording_(basis.sound && request.keeps_ledger),
      ledger_{owner_here(run.folder()),   run.run_id(),           run.statistics().size,
              run.statistics().signature, basis.stored_signature, {}} {
  try {
    if (recording_) take_over_earlier();
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    request_.notice("not using " + shown(run.folder() / kLedgerFile) + ": " + error.what());
  }
  earlier_ = basis.heaps.size() - heaps_left();
}

Heap Recorder::heaps_left() const { return total_size(ledger_.gaps(basis_.heaps)); }

std::vector<Range> Recorder::pieces(int ranks) const {
  const Heap longest = heaps_left() / (ranks == 1 ? 1 : ranks * kPiecesPerRank) + 1;
  // A piece starts once the checker's window lies past the start of a waypoint. Otherwise it would recompute the whole
  // stretch before that.
  const Heap window = witness_depth(run_.summary().state) + 2 * kChunkHeaps;
  const auto start_from = [&](Heap heap) {
    const auto next = std::ranges::upper_bound(stored_, heap, {}, &Range::end);
    return next == stored_.begin() || next == stored_.end() ? heap : std::max(heap, next->first + window);
  };
  std::vector<Range> pieces;
  for (Range rest : ledger_.gaps(basis_.heaps)) {
    for (; rest.size() > 0; rest.first = pieces.back().end) {
      pieces.push_back({rest.first, std::min(rest.end, start_from(rest.first + longest))});
    }
  }
  return pieces;
}

void Recorder::receive(const std::vector<std::string>& messages) {
  for (const std::string& message : messages) {
    const auto [stretch, tally, failure, wrong_heap, begun] = StretchReport::unpacked(message);
    if (!begun.empty()) {
      ledger_.note(splits_of_text(begun).front());
      tried_splits_ = true;
      continue;
    }
    if (!failure.empty()) {
      if (fail(failure, wrong_heap)) failed_stretch_ = stretch.heaps.first;
      continue;
    }
    Ledger::Entry entry{stretch, GRUNDY_VERSION, identify(basis_.hypotheses),
                        {},      host_name(),    utc_text(std::time(nullptr))};
    if (basis_.counts) entry.tally = Tally::parse({stretch.heaps, stretch.signature}, tally);
    try {
      ledger_.add(std::move(entry));
      passed_ += stretch.heaps.size();
    } catch (const Refuted& error) {
      distrust(error.what());
    }
  }
  request_.settings.report({"verify", true}, basis_.heaps.size() - heaps_left(), basis_.heaps.size());
  if (Clock::now() - saved_at_ > kLedgerInterval) save();
}

void Recorder::conclude(SummaryCheck* summary, Verdict& verdict) {
  const bool whole = ledger_.gaps({0, ledger_.size}).empty();
  if (whole && ledger_.joined_signature() != ledger_.signature) {
    distrust("the values checked have the signature " + signature_text(ledger_.joined_signature()) +
             ", but the run states " + signature_text(ledger_.signature));
  } else if (whole && basis_.counts && !ledger_.tallies_give(run_.statistics())) {
    fail("the values checked contradict the run's histograms, records or earlier signatures", std::nullopt);
  } else if (whole && summary != nullptr && !failure_) {
    try {
      verdict.checked.insert(verdict.checked.begin() + basis_.summary_line, summary->conclude());
    } catch (const Refuted& error) {
      distrust(error.what());
    }
  }
  save();
  const Heap left = heaps_left();
  verdict.heaps_checked = passed_;
  verdict.advanced = passed_ > 0 || tried_splits_;
  verdict.checked_earlier = request_.tells_earlier && earlier_ > 0;
  verdict.resumable = request_.keeps_ledger && !repeating_ && !warned_;
  if (failure_) {
    const bool first = !wrong_heap_ || ledger_.gaps({0, failed_stretch_}).empty();
    verdict.failure = *failure_ + (first ? "" : "; the heaps before it were not all checked");
    verdict.wrong_heap = wrong_heap_;
  } else if (left > 0) {
    verdict.stopped = true;
    verdict.checked.push_back(with_commas(basis_.heaps.size() - left) + " of " + heaps_text(basis_.heaps) +
                              " follow from the heaps below them");
  } else {
    describe(whole, verdict);
  }
}

void Recorder::describe(bool whole, Verdict& verdict) const {
  std::vector<std::string>& lines = verdict.checked;
  lines.push_back("each of " + heaps_text(basis_.heaps) + " follows from the heaps below it" +
                  (verdict.checked_earlier ? " (" + with_commas(earlier_) + " were checked earlier)" : ""));
  if (whole) {
    lines.push_back("the pieces join, and make the signature " + signature_text(ledger_.signature) +
                    (basis_.counts ? " and the run's histograms and records" : ""));
  }
  if (basis_.hypotheses && ledger_.gaps(basis_.hypotheses->concerned()).empty()) {
    lines.push_back("the window theorem's hypotheses hold: none of " + heaps_text(basis_.hypotheses->concerned()) +
                    " is rare, and over the whole period of " + heaps_text(basis_.hypotheses->period) +
                    " every witness lies within the window");
  }
}

void Recorder::take_over_earlier() {
  std::optional<Ledger> saved = read_ledgers(run_.folder()).own;
  if (!saved) return;
  if (request_.again) {
    std::erase_if(saved->entries, [&](const Ledger::Entry& entry) {
      return overlap(entry.range.heaps, basis_.heaps) == entry.range.heaps;
    });
    std::erase_if(saved->begun, [&](const SplitsLeft& left) { return basis_.heaps.contains(left.doubt.heap); });
    repeating_ = saved->gaps(basis_.heaps) != Ranges{basis_.heaps};
    if (repeating_) return;
  }
  const bool grown = saved->run_id == ledger_.run_id && saved->size < ledger_.size;
  if (!grown && !saved->same_run(ledger_)) throw Error("it describes other values");
  if (!grown && !basis_.stored_signature) {
    ledger_.stored_signature = saved->stored_signature;
  } else if (grown || !saved->stored_signature) {
    // A check of some heaps compares only what it would rely on. The next check of all compares the rest.
    const Range relied_on = basis_.stored_signature ? Range{0, ledger_.size} : basis_.heaps;
    if (!saved->holds_for(run_, stored_, relied_on, request_.settings)) throw Error("it describes other values");
  }
  for (Ledger::Entry& entry : saved->entries) {
    if (basis_.counts && !entry.tally) count_again(entry);
  }
  take_over(*saved, {});
}

// For heaps that passed while the run still stored all its values.
void Recorder::count_again(Ledger::Entry& entry) {
  Tally& tally = entry.tally.emplace(entry.range.heaps.first);
  read_in_pieces(run_, entry.range.heaps, [&](Heap first, std::span<const Value> values) {
    request_.settings.go_on({"record", true}, first, ledger_.size);
    tally.append(values);
  });
  if (tally.range().signature != entry.range.signature) throw Error("it describes other values");
}

bool Recorder::lacks_hypotheses(const Ledger::Entry& entry) const {
  const std::optional<WindowHypotheses>& claim = basis_.hypotheses;
  if (!claim || overlap(entry.range.heaps, claim->concerned()).size() <= 0) return false;
  return entry.window_proof != identify(claim) &&
         !(entry.shallow && entry.shallow->implies(*claim, run_.statistics().max_value()));
}

void Recorder::take_over(const Ledger& saved, Range being_checked) {
  for (const SplitsLeft& left : saved.begun) {
    const Heap heap = left.doubt.heap;
    if (!being_checked.contains(heap) && !ledger_.gaps({heap, heap + 1}).empty()) ledger_.note(left);
  }
  for (const Ledger::Entry& entry : saved.entries) {
    const Range& heaps = entry.range.heaps;
    if (lacks_hypotheses(entry) || overlap(heaps, being_checked).size() > 0) continue;
    if (ledger_.gaps(heaps) == std::vector{heaps}) ledger_.add(entry);
  }
}

void Recorder::save() {
  saved_at_ = Clock::now();
  ledger_.fit_parts(stored_);
  if (!recording_ || (repeating_ && !failure_)) return;
  try {
    replace_own_ledger(run_.folder(), [&](const std::optional<Ledger>& recent) -> const Ledger& {
      // Another process may have recorded other heaps meanwhile.
      if (!failure_ && recent && recent->same_run(ledger_)) take_over(*recent, basis_.heaps);
      return ledger_;
    });
  } catch (const Error& error) {
    if (!warned_) request_.notice(std::string("this check is not being recorded: ") + error.what());
    warned_ = true;
  }
}

// False if an earlier failure stands instead.
bool Recorder::fail(const std::string& reason, std::optional<Heap> heap) {
  if (failure_ && (!heap || (wrong_heap_ && *wrong_heap_ <= *heap))) return false;
  failure_ = reason;
  wrong_heap_ = heap;
  return true;
}

// The entries contradict each other or the run, so none is kept.
void Recorder::distrust(const std::string& reason) {
  fail(reason, std::nullopt);
  ledger_.entries.clear();
  ledger_.begun.clear();
  save();
  recording_ = false;
}

}  // namespace grundy
