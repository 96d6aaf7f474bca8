#include "driver/terminal/summary_output.h"

#include <nlohmann/json.hpp>

#include "driver/terminal/progress.h"
#include "kernels/runs/store/certificate_file.h"
#include "kernels/support/messages.h"

namespace grundy {
namespace {

using Json = nlohmann::ordered_json;

std::string period_text(const RunSummary& summary) {
  if (const auto& proof = summary.period) {
    return with_commas(proof->period) + " from heap " + with_commas(proof->preperiod) + ", proved (" +
           theorem_name(proof->theorem) + " theorem)" +
           (proof->exceptions ? "; exceptions: " + with_commas(*proof->exceptions) : "");
  }
  return "none proved";
}

std::string stopped_text(Stopped stopped) {
  if (stopped == Stopped::kReached) return "reached the heap that was asked for";
  if (stopped == Stopped::kPeriod) return "proved a period";
  if (stopped == Stopped::kTime) return "ran out of time; the same command resumes it";
  if (stopped == Stopped::kSignal) return "by a signal; the same command resumes it";
  return "no: at this checkpoint the run was still going";
}

}  // namespace

std::string summary_json(const RunSummary& summary) {
  const Statistics& statistics = summary.statistics;
  const auto rare = statistics.rare(summary.game);
  const auto& proof = summary.period;
  const auto& apparent = summary.apparent;
  Json json;
  json["game"] = summary.game.name();
  json["last_heap"] = summary.last_heap();
  json["signature"] = signature_text(statistics.signature);
  json["max_value"] = statistics.max_value();
  json["max_heap"] = statistics.max_heap();
  json["rare_count"] = rare ? Json(rare->count) : Json();
  json["last_rare"] = rare ? Json(rare->last) : Json();
  json["period"] = proof ? Json(proof->period) : Json();
  json["preperiod"] = proof ? Json(proof->preperiod) : Json();
  json["exceptions"] = proof && proof->exceptions ? Json(*proof->exceptions) : Json();
  json["apparent"] =
      apparent ? Json{{"period", apparent->period}, {"saltus", apparent->saltus}, {"from", apparent->from}} : Json();
  json["stopped"] = summary.stopped != Stopped::kNot ? Json(name_of(summary.stopped)) : Json();
  json["keep"] = name_of(summary.keep);
  Json& signatures = json["signatures"] = Json::object();
  for (std::size_t k = 0; k < statistics.signatures.size(); ++k) {
    signatures[std::to_string(Heap{1} << k)] = signature_text(statistics.signatures[k]);
  }
  Json& histogram = json["histogram"] = Json::array();
  for (const Occurrences& where : statistics.values) histogram.push_back(where.total());
  return json.dump() + "\n";
}

std::string summary_text(const RunSummary& summary) {
  std::string text;
  const auto add = [&](std::string label, const std::string& value) {
    label.resize(12, ' ');
    text += label + value + "\n";
  };
  const Statistics& statistics = summary.statistics;
  add("game", summary.game.name());
  add("heaps", "0 to " + with_commas(summary.last_heap()));
  add("signature", signature_text(statistics.signature));
  add("maximum", with_commas(statistics.max_value()) + ", first at heap " + with_commas(statistics.max_heap()));
  const auto rare = statistics.rare(summary.game);
  add("rare heaps", rare ? with_commas(rare->count) + ", the last at " + with_commas(rare->last)
                         : "over a quarter of all: no sparse space");
  add("period", period_text(summary));
  if (const auto& apparent = summary.apparent) {
    add("apparent", "G(n+" + std::to_string(apparent->period) + ") = G(n)" +
                        (apparent->saltus != 0 ? " + " + std::to_string(apparent->saltus) + " (the saltus)" : "") +
                        " from heap " + with_commas(apparent->from) + " so far; not proved");
  }
  add("stopped", stopped_text(summary.stopped));
  add("keep", name_of(summary.keep));
  const Provenance& made = summary.provenance;
  add("computed", "in " + duration_text(made.seconds) + ", last by grundy " + made.version + " on " + made.processor +
                      " (" + made.simd_target + ", " + std::to_string(made.threads) +
                      (made.threads == 1 ? " thread)" : " threads)"));
  return text;
}

}  // namespace grundy
