#include "workflow/store/summary.h"

#include <array>

#include <fmt/format.h>

#include "kernels/rules/rules.h"
#include "kernels/support/messages.h"
#include "workflow/store/json_fields.h"
#include "workflow/system/host.h"

namespace grundy {

Keep parse_keep(std::string_view text, std::string_view what) {
  for (const Keep mode : {Keep::kAll, Keep::kWaypoints}) {
    if (text == name_of(mode)) return mode;
  }
  throw InputError(fmt::format("{} {}: choose all or waypoints", what, quoted(text)));
}

std::string name_of(Keep keep) { return keep == Keep::kAll ? "all" : "waypoints"; }

std::string name_of(Stopped stopped) {
  constexpr std::array kNames{"", "reached", "period", "time", "signal"};
  return kNames.at(static_cast<std::size_t>(stopped));
}

std::optional<OutcomePeriod> outcomes_of(const RunSummary& summary, ValueSource& values) {
  if (!if_plain(summary.proof) || summary.game.rules().most_parts() > 1) return std::nullopt;
  return outcome_period(values, *summary.proof);
}

std::optional<RecentValues> recent_of(const RunSummary& summary, ValueSource& values) {
  const Heap size = summary.statistics.size;
  if (summary.proof || recent_heaps(size).first < summary.state.window().first) return std::nullopt;
  return recent_values(values, size);
}

// An odd period brings each of its values back at the other parity.
bool recurs(const RunSummary& run, const Wanted& wanted) {
  const std::optional<Proof> proof = if_plain(run.proof);
  for (Value value = 0; proof && value <= run.statistics.max_value(); ++value) {
    for (const Heap last : run.statistics.values[value].last) {
      if (last >= proof->preperiod && (wanted(last, value) || wanted(last + proof->period, value))) return true;
    }
  }
  return false;
}

bool rare_heaps_recur(const RunSummary& run) {
  const std::optional<RareHeaps> rare = run.statistics.rare(run.game);
  return rare && recurs(run, is_rare_under(rare->mask));
}

std::string mask_text(Mask mask) {
  return mask.phase ? fmt::format("{}, phase {}", mask.bits, *mask.phase) : fmt::to_string(mask.bits);
}

Json arithmetic_json(const std::optional<Proof>& proof) {
  return if_saltus(proof) ? Json{{"period", proof->period}, {"saltus", proof->saltus}, {"preperiod", proof->preperiod}}
                          : Json();
}

Json recent_json(const std::optional<RecentValues>& recent) {
  return {{"near_period", recent ? Json(recent->near_period) : Json()},
          {"agreement", recent ? Json(recent->agreement) : Json()},
          {"recent_values", recent ? Json(recent->different) : Json()}};
}

std::string summary_json(const RunSummary& summary, bool running) {
  const Statistics& statistics = summary.statistics;
  const auto rare = statistics.rare(summary.game);
  const auto proof = if_plain(summary.proof);
  const auto& apparent = summary.apparent;
  Json json;
  json["game"] = summary.game.name();
  json["last_heap"] = summary.last_heap();
  json["verified_to"] = or_null(summary.verified_to);
  json["signature"] = signature_text(statistics.signature);
  json["max_value"] = statistics.max_value();
  json["max_heap"] = statistics.max_heap();
  json["rare_count"] = rare ? Json(rare->count) : Json();
  json["last_rare"] = rare ? Json(rare->last) : Json();
  json["mask"] = rare ? Json(rare->mask.bits) : Json();
  json["phase"] = rare && rare->mask.phase ? Json(*rare->mask.phase) : Json();
  json["lost_count"] = statistics.values.front().total();
  json["period"] = proof ? Json(proof->period) : Json();
  json["preperiod"] = proof ? Json(proof->preperiod) : Json();
  json["exceptions"] = proof && proof->exceptions ? Json(*proof->exceptions) : Json();
  json["arithmetic"] = arithmetic_json(summary.proof);
  json["outcome_period"] = summary.outcomes ? Json(summary.outcomes->period) : Json();
  json["outcome_preperiod"] = summary.outcomes ? Json(summary.outcomes->preperiod) : Json();
  json["apparent"] =
      apparent ? Json{{"period", apparent->period}, {"saltus", apparent->saltus}, {"from", apparent->from}} : Json();
  json.update(recent_json(summary.recent));
  json["stopped"] = summary.stopped != Stopped::kNot && !running ? Json(name_of(summary.stopped)) : Json();
  json["failure"] = running ? Json() : or_null(summary.failure);
  json["running"] = running;
  json["seconds"] = std::round(1000 * summary.provenance.seconds) / 1000;
  json["checkpoint_time"] = summary.provenance.time ? Json(utc_text(*summary.provenance.time)) : Json();
  json["keep"] = name_of(summary.keep);
  Json& signatures = json["signatures"] = Json::object();
  for (std::size_t k = 0; k < statistics.signatures.size(); ++k) {
    signatures[fmt::to_string(Heap{1} << k)] = signature_text(statistics.signatures[k]);
  }
  Json& histogram = json["histogram"] = Json::array();
  for (const Occurrences& where : statistics.values) histogram.push_back(where.total());
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace grundy
