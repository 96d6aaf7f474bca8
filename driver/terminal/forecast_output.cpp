#include "driver/terminal/forecast_output.h"

#include <cmath>

#include <fmt/format.h>

#include "driver/terminal/progress.h"
#include "kernels/rules/rules.h"
#include "workflow/run/disk_check.h"
#include "workflow/store/json_fields.h"
#include "workflow/system/limits.h"

namespace grundy {
namespace {

std::string shape_text(const Plan& plan) {
  if (!plan.last_rare) return "may still change: no sparse space so far";
  if (plan.unchanged) return "may still change: the last rare heap so far is " + with_commas(*plan.last_rare);
  return "settled so far: no rare heap since " + with_commas(*plan.last_rare);
}

// Past 2^63 bytes, JSON has only floating-point numbers.
Json bytes_json(double bytes) { return bytes < 0x1p63 ? Json(std::llround(bytes)) : Json(bytes); }

Json resources_json(const Resources& resources) {
  return {{"seconds", std::round(resources.seconds * 1000) / 1000},
          {"memory_bytes", bytes_json(resources.memory_bytes)},
          {"disk_bytes", bytes_json(resources.disk_bytes)},
          {"other_keep_disk_bytes", bytes_json(resources.other_disk_bytes)},
          {"files", bytes_json(resources.files.files)},
          {"largest_file_bytes", bytes_json(resources.files.largest_bytes)},
          {"verify_seconds", std::round(resources.verify_seconds * 1000) / 1000}};
}

}  // namespace

std::string plan_text(const Game& game, const PlanRequest& request, const Plan& plan) {
  std::string text = labelled("game", brief_name(game.name()));
  if (plan.first > request.to || (plan.period && plan.probed < plan.first)) {
    return text + labelled("heaps", plan.period ? "none to compute: the run has proved a period"
                                                : "none to compute: the run goes to heap " + with_commas(plan.probed));
  }
  const auto estimate = [&](double Resources::*field, std::string (*unit)(double)) {
    return estimate_text(plan.resources.*field, plan.unchanged ? std::optional(*plan.unchanged.*field) : std::nullopt,
                         unit);
  };
  const int threads = request.settings.threads;
  const int probe_threads = crew_size(request.settings);
  text += labelled("heaps", with_commas(plan.first) + " to " + with_commas(plan.period ? plan.probed : request.to) +
                                (plan.period ? ", where a period of " + with_commas(plan.period->period) + " is proved"
                                             : "; probed to " + with_commas(plan.probed)));
  if (plan.last_rare || plan.unchanged) text += labelled("shape", shape_text(plan));
  text += labelled("time", estimate(&Resources::seconds, duration_text));
  text += labelled(
      "check", plan.verifies ? "as it goes, within that time"
                             : "verify --full afterwards takes " + estimate(&Resources::verify_seconds, duration_text));
  const MemoryLimit limit = node_memory();
  const bool fits = plan.unchanged.value_or(plan.resources).memory_bytes <= static_cast<double>(limit.bytes);
  text += labelled("memory", estimate(&Resources::memory_bytes, size_text) +
                                 (fits ? "" : fmt::format("; {} allows {}", limit.source, size_text(limit.bytes))));
  text += labelled("disk", estimate(&Resources::disk_bytes, size_text));
  text += labelled("files",
                   fmt::format("about {}, the largest of {}", with_commas(std::llround(plan.resources.files.files)),
                               size_text(plan.resources.files.largest_bytes)));
  text += labelled("keep", fmt::format("{}; under --keep {} the disk takes {}", name_of(plan.keep),
                                       name_of(plan.keep == Keep::kAll ? Keep::kWaypoints : Keep::kAll),
                                       estimate(&Resources::other_disk_bytes, size_text)));
  if (const auto& late = plan.late) {
    text +=
        labelled("if it wakes",
                 fmt::format("a late rare heap near {} would add about {}, and take up to {} of disk",
                             with_commas(late->heap), duration_text(late->more_seconds), size_text(late->disk_bytes)));
  }
  text +=
      labelled("threads", fmt::format("{}{}; by the cost model, the game can use {}", threads,
                                      probe_threads < threads ? fmt::format(", modelled from {}", probe_threads) : "",
                                      with_commas(plan.useful_threads)));
  return text;
}

std::string plan_json(const Game& game, const PlanRequest& request, const Plan& plan) {
  Json json{{"game", game.name()}, {"to", request.to}, {"keep", name_of(plan.keep)}};
  json.update(resources_json(plan.resources));
  json["at_least"] = plan.unchanged.has_value();
  json["unchanged"] = plan.unchanged ? resources_json(*plan.unchanged) : Json();
  json["late_rare_heap"] = plan.late ? Json{{"heap", plan.late->heap},
                                            {"more_seconds", std::round(plan.late->more_seconds)},
                                            {"disk_bytes", bytes_json(plan.late->disk_bytes)}}
                                     : Json();
  json["threads"] = request.settings.threads;
  json["useful_threads"] = plan.useful_threads;
  json["period"] = if_plain(plan.period) ? Json(plan.period->period) : Json();
  return json.dump() + "\n";
}

}  // namespace grundy
