#include "workflow/publish/paper_table.h"

#include <array>

#include "workflow/publish/run_search.h"
#include "workflow/survey/agreeing_games.h"
#include "workflow/survey/saved_survey.h"
#include "workflow/verify/ledger_file.h"

namespace grundy {
namespace {

constexpr std::array kAssuranceWords{"", "partly claimed", "claimed", "partial", "full"};

// The run's own, and those among the zeros that come before its values.
std::optional<Heap> exceptions_after_shift(RunReader& run, Heap shift) {
  const std::optional<Proof>& proof = run.summary().proof;
  if (!proof || !proof->exceptions) return std::nullopt;
  std::vector<Value> carried_back(shift);
  const Heap periods = (proof->preperiod + shift) / proof->period + 1;
  run.read(periods * proof->period - shift, carried_back);
  return *proof->exceptions + shift - std::ranges::count(carried_back, Value{0});
}

PaperRow paper_row(const std::string& game, const Figures& figures, RunReader& run, Heap shift) {
  const LedgerStanding standing = ledger_standing(run);
  const std::optional<Heap> verified_to = standing.verified_to();
  return {game,
          figures,
          exceptions_after_shift(run, shift),
          figures.rare && recurs(run.summary(), is_rare_under(figures.rare->mask, shift)),
          recurs(run.summary(), has_value(0)),
          kAssuranceWords.at(static_cast<std::size_t>(standing.assurance)),
          verified_to ? std::optional(std::min(*verified_to + shift, figures.last_heap)) : std::nullopt};
}

}  // namespace

std::vector<PaperRow> paper_rows(const Path& folder, const Settings& settings) {
  const std::optional<Path> table = survey_table_in(folder);
  if (!table) {
    RunReader run(folder, settings);
    Figures figures = FormFigures(run.summary(), run, run.last_heap()).of(run.game(), 0);
    figures.recent = recent_of(run.summary(), run);
    return {paper_row(run.game().name(), figures, run, 0)};
  }
  const std::vector<SavedRow> saved = read_survey(*table);
  std::vector<PaperRow> rows(saved.size());
  std::vector<SurveyRow> compared(saved.size());
  std::vector<SurveyRow*> all;
  for (const SavedRow& row : saved) {
    rows[row.number].game = row.game.name();
    all.push_back(&compared[row.number]);
  }
  derive_rows(folder, saved, settings, [&](const SavedRow& stated, const SurveyRow& derived, RunReader& run) {
    rows[stated.number] = paper_row(derived.game, derived.figures.value(), run, derived.shift);
    compared[stated.number] = derived;
  });
  find_agreeing_games(folder, std::move(all), settings);
  for (const SavedRow& row : saved) rows[row.number].agrees_with = compared[row.number].agrees_with;
  return rows;
}

}  // namespace grundy
