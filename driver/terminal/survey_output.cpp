#include "driver/terminal/survey_output.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>

#include <fmt/format.h>

#include "workflow/survey/survey_table.h"

namespace grundy {
namespace {

using Line = std::array<std::string, 5>;

// Nothing if there is only the heading.
std::string aligned(const std::vector<Line>& lines) {
  if (lines.size() == 1) return {};

  constexpr std::size_t kWidestColumn = 24;  // a longer code moves only its own line
  std::array<std::size_t, 4> widths{};
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::clamp(line[i].size(), widths[i], kWidestColumn);
  }
  std::string text;
  for (const Line& line : lines) {
    text += fmt::format("{:{}}  ", line[0], widths[0]);
    for (std::size_t i = 1; i < widths.size(); ++i) text += fmt::format("{:>{}}  ", line[i], widths[i]);
    text += line.back() + '\n';
  }
  return text + '\n';
}

bool is_solved(const SurveyRow& row) { return row.figures && if_plain(row.figures->proof); }

std::string solved_games(const std::vector<SurveyRow>& rows) {
  std::vector<Line> lines{{"game", "period", "preperiod", "max value", "standard form"}};
  for (const SurveyRow& row : rows) {
    if (!is_solved(row)) continue;
    const Proof& period = *row.figures->proof;
    lines.push_back({row.game, with_commas(period.period), with_commas(period.preperiod),
                     with_commas(row.figures->max_value), row.standard_form});
  }
  return aligned(lines);
}

bool has_saltus(const SurveyRow& row) { return row.figures && if_saltus(row.figures->proof); }
bool shows_saltus(const SurveyRow& row) {
  return row.figures && row.figures->apparent && row.figures->apparent->saltus > 0;
}

std::string games_with_saltus(const std::vector<SurveyRow>& rows) {
  std::vector<Line> lines{{"game", "period", "saltus", "from heap", "standing"}};
  for (const SurveyRow& row : rows) {
    if (has_saltus(row)) {
      const Proof& proof = *row.figures->proof;
      lines.push_back(
          {row.game, with_commas(proof.period), with_commas(proof.saltus), with_commas(proof.preperiod), "proved"});
    } else if (shows_saltus(row)) {
      const ApparentPeriod& seen = *row.figures->apparent;
      lines.push_back({row.game, with_commas(seen.period), with_commas(seen.saltus), with_commas(seen.from),
                       "apparent, not proved"});
    }
  }
  return aligned(lines);
}

std::string counted(std::size_t count, const std::string& noun) {
  return with_commas(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace

void SurveyProgress::update(SurveyCount count) {
  static const bool terminal = isatty(STDERR_FILENO) != 0;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_shown_ < std::chrono::milliseconds(terminal ? 100 : 30'000)) return;
  last_shown_ = now;
  drawn_ = terminal;
  std::cerr << fmt::format("{} of {} runs done, {} solved{}", with_commas(count.ended), with_commas(count.runs),
                           with_commas(count.solved), terminal ? '\r' : '\n');
}

void SurveyProgress::clear() {
  if (drawn_.exchange(false)) std::cerr << "\033[K";
}

std::string survey_text(const std::vector<SurveyRow>& rows, Heap to, const std::string& table) {
  std::string text = solved_games(rows) + games_with_saltus(rows) + counted(rows.size(), "game") + " in " +
                     counted(count_forms(rows), "standard form") + ": " +
                     with_commas(std::ranges::count_if(rows, is_solved)) + " solved";
  const auto add = [&](std::size_t count, const std::string& what) {
    if (count > 0) text += ", " + with_commas(count) + ' ' + what;
  };
  add(std::ranges::count_if(rows, has_saltus), "with a proved saltus");
  const auto reached_open = [](const SurveyRow& row) { return row.status == Status::kReached && !has_saltus(row); };
  add(std::ranges::count_if(rows, reached_open), "open at heap " + with_commas(to));
  add(count_rows(rows, Status::kTime), "out of time");
  add(count_rows(rows, Status::kSignal) + count_rows(rows, Status::kWaiting), "to be resumed");
  add(count_rows(rows, Status::kFailed), "failed");
  if (const auto count = std::ranges::count_if(rows, shows_saltus); count > 0) {
    text += "; a saltus is only apparent in " + with_commas(count);
  }
  return text + ".\nAll rows are in " + table + '\n';
}

}  // namespace grundy
