#include "workflow/survey/survey_table.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "workflow/store/certificate_file.h"
#include "workflow/store/json_fields.h"

namespace grundy {

Json survey_columns(const SurveyRow& row) {
  const Figures figures = row.figures.value_or(Figures{});
  const Proof proof = figures.proof.value_or(Proof{});
  const bool plain = if_plain(figures.proof).has_value();
  const RareHeaps rare = figures.rare.value_or(RareHeaps{});
  Json columns;
  const auto add = [&](const char* name, bool known, Json value) { columns[name] = known ? std::move(value) : Json(); };
  const bool ran = row.figures.has_value();
  add("game", true, row.game);
  add("last_heap", ran, figures.last_heap);
  add("period", plain, proof.period);
  add("preperiod", plain, proof.preperiod);
  add("max_value", ran, figures.max_value);
  add("signature", ran, signature_text(figures.signature));
  add("max_heap", ran, figures.max_heap);
  add("rare_count", figures.rare.has_value(), rare.count);
  add("last_rare", rare.last >= 0, rare.last);
  add("mask", figures.rare.has_value(), rare.mask.bits);
  add("phase", rare.mask.phase.has_value(), rare.mask.phase.value_or(0));
  add("standard_form", true, row.standard_form);
  add("shift", true, row.shift);
  add("run", true, row.run);
  add("status", true, name_of(row.status));
  add("theorem", plain, theorem_name(proof.theorem));
  add("seconds", ran, std::round(row.seconds * 1000) / 1000);
  add("error", !row.error.empty(), row.error);
  add("same_as", !row.same_as.empty(), row.same_as);
  add("arithmetic_period", proof.saltus > 0, proof.period);
  add("saltus", proof.saltus > 0, proof.saltus);
  add("arithmetic_preperiod", proof.saltus > 0, proof.preperiod);
  const ApparentPeriod apparent = figures.apparent.value_or(ApparentPeriod{});
  add("apparent_period", figures.apparent.has_value(), apparent.period);
  add("apparent_saltus", figures.apparent.has_value(), apparent.saltus);
  add("apparent_from", figures.apparent.has_value(), apparent.from);
  add("outcome_period", figures.outcome_period.has_value(), figures.outcome_period.value_or(0));
  columns.update(recent_json(figures.proof ? std::nullopt : figures.recent));
  add(kAgreesWith, !row.agrees_with.empty(), row.agrees_with);
  return columns;
}

std::size_t count_rows(const std::vector<SurveyRow>& rows, Status status) {
  return std::ranges::count(rows, status, &SurveyRow::status);
}

std::size_t count_forms(const std::vector<SurveyRow>& rows) {
  std::set<std::string_view> forms;
  for (const SurveyRow& row : rows) forms.insert(row.standard_form);
  return forms.size();
}

std::string cell_text(const Json& cell) {
  return cell.is_string() ? cell.get<std::string>() : cell.is_null() ? "" : cell.dump();
}

std::string survey_json(const std::vector<SurveyRow>& rows, Heap to, const std::string& table) {
  Json survey{{"to", to}, {"table", table}, {"standard_forms", count_forms(rows)}, {"games", Json::array()}};
  for (const SurveyRow& row : rows) survey["games"].push_back(survey_columns(row));
  return survey.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace grundy
