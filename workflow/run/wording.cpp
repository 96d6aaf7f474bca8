#include "workflow/run/wording.h"

#include <cmath>

#include <fmt/format.h>

#include "kernels/rules/rules.h"
#include "kernels/support/messages.h"
#include "workflow/store/certificate_file.h"

namespace grundy {
namespace {

std::string period_text(const RunSummary& summary) {
  const std::optional<Proof>& proof = summary.proof;
  if (!proof) return "none proved";
  return fmt::format("{}{} from heap {}, proved ({} theorem){}", with_commas(proof->period),
                     proof->saltus > 0 ? " with saltus " + with_commas(proof->saltus) : "",
                     with_commas(proof->preperiod), theorem_name(proof->theorem),
                     proof->exceptions ? "; exceptions: " + with_commas(*proof->exceptions) : "");
}

std::string rare_text(const RunSummary& summary, const std::optional<RareHeaps>& rare) {
  if (!rare) return "over a quarter of all: no sparse space";
  if (rare_heaps_recur(summary))
    return "infinitely many, since the period holds one; " + with_commas(rare->count) + " in this run";
  return rare->count == 0 ? "0" : with_commas(rare->count) + ", the last at " + with_commas(rare->last);
}

std::string rare_heap_text(RareHeap rare) {
  return fmt::format("heap {} is rare, with the value {}", with_commas(rare.heap), rare.value);
}

std::string late_text(const std::vector<RareHeap>& late) {
  const std::string others =
      fmt::format(", the last of {} from heap {} on", with_commas(std::ssize(late)), with_commas(late.front().heap));
  return rare_heap_text(late.back()) + (late.size() > 1 ? others : "");
}

std::string stopped_text(const RunSummary& summary) {
  const Stopped stopped = summary.stopped;
  if (summary.failure) return "by itself: " + *summary.failure;
  if (stopped == Stopped::kReached) return "reached the heap that was asked for";
  if (stopped == Stopped::kPeriod) return "proved a period";
  if (stopped == Stopped::kTime) return "ran out of time; the same command resumes it";
  if (stopped == Stopped::kSignal) return "by a signal; the same command resumes it";
  return "on the way, and no writer is seen: it was killed, or its machine went down";
}

void add_writer(Facts& facts, const RunWriter& writer) {
  const std::optional<RunStatus>& status = writer.status;
  facts.emplace_back("running", writer.name + (status ? ", to heap " + with_commas(status->to) : ""));
  if (!status) return;
  const std::optional<Pace>& pace = status->pace;
  facts.emplace_back("progress",
                     "heap " + with_commas(status->proved) +
                         (pace ? fmt::format(", {}, {}", rate_text(pace->heaps_a_second), time_left_text(*pace)) : ""));
}

}  // namespace

std::string duration_text(double seconds) {
  constexpr long kMinute = 60;
  constexpr long kHour = 60 * kMinute;
  constexpr long kDay = 24 * kHour;
  const double years = seconds / (365.25 * kDay);
  if (years >= 10 && years < 1e6) return with_commas(std::llround(years)) + " years";
  if (seconds >= 1000.0 * kDay) return fmt::format("{:.2g} years", years);
  const long whole = std::lround(seconds);
  if (whole >= kDay) return fmt::format("{}d {:02}h", whole / kDay, whole % kDay / kHour);
  if (whole >= kHour) return fmt::format("{}h {:02}m", whole / kHour, whole % kHour / kMinute);
  if (whole >= kMinute) return fmt::format("{}m {:02}s", whole / kMinute, whole % kMinute);
  return fmt::format("{:.{}f}s", seconds, seconds < 10 ? 1 : 0);
}

std::string rate_text(double heaps_a_second) {
  if (heaps_a_second >= 1e6) return fmt::format("{:.1f} M heaps/s", heaps_a_second / 1e6);
  if (heaps_a_second >= 1e3) return fmt::format("{:.1f} k heaps/s", heaps_a_second / 1e3);
  return fmt::format("{:.1f} heaps/s", heaps_a_second);
}

std::string time_left_text(const Pace& pace) {
  return fmt::format("{}{} left", pace.at_least ? "perhaps " : "", duration_text(pace.seconds_left));
}

std::string estimate_text(double calming, std::optional<double> unchanged, std::string (*text)(double)) {
  if (!unchanged || *unchanged < 1.5 * calming) return "about " + text(calming);
  return fmt::format("about {} if the game calms down soon, and {} if rare heaps keep coming as they do now",
                     text(calming), text(*unchanged));
}

void announce_late_heaps(const SequenceState& state, Heap from, const Notice& notice) {
  constexpr std::size_t kMostAnnounced = 32;
  if (!state.space || state.space->late.size() > kMostAnnounced) return;
  for (const RareHeap& rare : state.space->late) {
    if (rare.heap >= from) notice(rare_heap_text(rare));
  }
}

std::string unchanged_keep_text(Keep kept) {
  return fmt::format(
      "the run has no heap left to compute, so it stays at {}; {}", setting_text("keep " + name_of(kept)),
      kept == Keep::kAll ? "nothing was deleted, and grundy publish writes a copy that is thinned to waypoints"
                         : "nothing more was stored, and grundy export writes any range of its values");
}

Facts summary_facts(const RunSummary& summary, const std::optional<RunWriter>& writer) {
  Facts facts;
  const auto add = [&](const char* label, const std::string& value) { facts.emplace_back(label, value); };
  const Statistics& statistics = summary.statistics;
  add("game", brief_name(summary.game.name()));
  add("heaps", "0 to " + with_commas(summary.last_heap()));
  add("signature", signature_text(statistics.signature));
  const std::optional<Heap>& verified = summary.verified_to;
  add("verified", !verified                          ? "no heap has had the full check"
                  : *verified == summary.last_heap() ? "every heap"
                                                     : "to heap " + with_commas(*verified));
  add("maximum", with_commas(statistics.max_value()) + ", first at heap " + with_commas(statistics.max_heap()));
  const auto rare = statistics.rare(summary.game);
  add("rare heaps", rare_text(summary, rare));
  if (const auto& space = summary.state.space; space && !space->late.empty()) add("late", late_text(space->late));
  if (!summary.state.deep.lacking.empty()) {
    add("next heap",
        "may be rare: " + with_commas(total_size(summary.state.deep.parts)) + " of its splits are yet to be tried");
  }
  if (rare) add("mask", mask_text(rare->mask));
  add("period", period_text(summary));
  if (const auto& outcomes = summary.outcomes) {
    add("outcomes", fmt::format("wins and losses have period {} from heap {}", with_commas(outcomes->period),
                                with_commas(outcomes->preperiod)));
  }
  if (const auto& apparent = summary.apparent; apparent && !summary.proof) {
    const std::string saltus = apparent->saltus != 0 ? fmt::format(" + {} (the saltus)", apparent->saltus) : "";
    add("apparent", fmt::format("G(n+{}) = G(n){} from heap {} so far; not proved", apparent->period, saltus,
                                with_commas(apparent->from)));
  }
  if (const auto& recent = summary.recent) {
    add("near period", fmt::format("{}, with agreement {} in the last {} heaps, which have {} different value{}",
                                   with_commas(recent->near_period), recent->agreement,
                                   with_commas(recent_heaps(statistics.size).size()), with_commas(recent->different),
                                   recent->different == 1 ? "" : "s"));
  }
  writer ? add_writer(facts, *writer) : add("stopped", stopped_text(summary));
  add("keep", name_of(summary.keep));
  const Provenance& made = summary.provenance;
  add("computed",
      fmt::format("in {}, last by grundy {} on {} ({}, {} thread{})", duration_text(made.seconds), made.version,
                  made.processor, made.simd_target, made.threads, made.threads == 1 ? "" : "s"));
  return facts;
}

}  // namespace grundy
