#include "workflow/publish/publication.h"

#include <fmt/format.h>

#include "kernels/check/all_moves.h"
#include "workflow/publish/data_set.h"
#include "workflow/publish/folder_check.h"
#include "workflow/publish/survey_data_set.h"
#include "workflow/run/wording.h"
#include "workflow/survey/saved_survey.h"
#include "workflow/survey/survey_table.h"
#include "workflow/verify/checker_setup.h"
#include "workflow/verify/ledger_file.h"

namespace grundy {
namespace {

// A sample reads every heap below it, so one from the end of a long run would cost as much as the run.
constexpr Heap kLastSampled = Heap{1} << 26;

// A sample also tries every move of its heap. In games with many parts, small heaps have billions.
constexpr Heap kMostSampledSplits = Heap{1} << 27;
constexpr Heap kMostSampledMoves = Heap{1} << 21;  // of other games, whose moves cost more

// About 13 GB of CSV. Beyond it, the size is the user's to choose.
constexpr Heap kLastByDefault = 1'000'000'000;

constexpr std::uint64_t kZenodoBytes = 50'000'000'000;  // for one record

Heap last_sampled(const RunReader& run) {
  const Heap last = std::min(run.last_heap(), kLastSampled);
  const auto octal = as_octal(run.game());
  if (!octal) return last_heap_with_moves(run.game().rules(), last, kMostSampledMoves);
  return std::min(last, 2 * kMostSampledSplits / std::max<Heap>(std::ssize(octal->leave_two), 1));
}

class Publisher {
 public:
  explicit Publisher(const PublishRequest& request) : request_(request) {}

  void prepare() {
    require_new_folder(request_.output);
    if (const std::optional<Path> table = survey_table_in(request_.folder)) return prepare_survey(*table);
    run_.emplace(request_.folder, request_.settings);
    set_.format = request_.format.value_or(choose_format(Table::kValues, "csv", {}));
    set_.last_value = request_.to.value_or(run_->last_heap());
    run_->require(set_.last_value);
    if (!request_.to && set_.last_value > kLastByDefault) {
      throw InputError("the run goes to heap " + with_commas(set_.last_value) + "; say with " + setting_text("to") +
                       " how many of its values to write as a file (the data set holds the whole run all the same)");
    }
    least_bytes_ = least_bytes_of_values({0, set_.last_value + 1}, set_.format.stream);
    warn_of_size(least_bytes_);
    note_run(*run_);
    announce_check();
  }

  Verdict verify(Team& team) {
    VerifyRequest check;
    check.folder = request_.folder;
    check.settings = request_.settings;
    check.notice = request_.notice;
    check.tells_earlier = false;
    check.full = request_.samples == 0;
    set_.verify_options = "--full";
    if (!check.full) {
      check.samples = request_.samples;
      check.to = last_sampled_;
      set_.verify_options =
          fmt::format("--sample {}{}", check.samples, check.to ? fmt::format(" --to {}", *check.to) : "");
    }
    return verify_folder(check, team);
  }

  std::optional<Heap> write(const Verdict& verdict) try {
    if (verdict.failure) throw Error("nothing was published, since it fails verification: " + *verdict.failure);
    if (verdict.stopped && request_.samples == 0 && verdict.resumable) return std::nullopt;
    if (verdict.stopped) throw Interrupted();
    if (run_ && verdict.last_heap != run_->last_heap()) {
      throw Error("nothing was published, since the run made a checkpoint just as its verification began; try again");
    }
    set_.checked = verdict.checked;
    if (run_) set_.passed = request_.samples == 0 ? Ranges{{0, run_->last_heap() + 1}} : ledger_standing(*run_).passed;
    const std::uint64_t bytes = run_ ? write_data_set(*run_, set_, request_.output)
                                     : write_survey_data_set(request_.folder, set_.verify_options, set_.checked,
                                                             request_.output, request_.settings);
    if (least_bytes_ <= kZenodoBytes) warn_of_size(static_cast<double>(bytes));
    return run_ ? std::optional(set_.last_value) : std::nullopt;
  } catch (const Interrupted&) {
    throw Error("stopped by a signal; nothing was published");
  }

 private:
  void prepare_survey(const Path& table) {
    if (request_.to || request_.format) {
      throw InputError(setting_text("to") + " and " + setting_text("format") +
                       " are for one run; a survey is published as its table and its runs");
    }
    if (table.filename() != kSurveyTable) throw InputError("the survey is not finished; its command resumes it");
    for (const std::string& name : runs_of(read_survey(table))) {
      RunReader run(table.parent_path() / name, request_.settings);
      note_run(run);
    }
    announce_check();
  }

  void note_run(RunReader& run) {
    if (request_.samples > 0) {
      const Heap last = last_sampled(run);
      if (last < run.last_heap()) last_sampled_ = std::min(last, last_sampled_.value_or(last));
      return;
    }
    const Ranges lacking = difference({{0, run.statistics().size}}, ledger_standing(run).passed);
    unchecked_ += total_size(lacking);
    // The check itself will tell what is wrong with the run.
    Verdict ignored;
    if (!lacking.empty()) attempt(ignored, [&] { check_seconds_ += check_seconds(run, lacking); });
  }

  void announce_check() const {
    if (unchecked_ == 0) return;
    request_.notice(fmt::format("checking the {} heaps that no ledger has, which takes about {}; {} checks less",
                                with_commas(unchecked_), duration_text(check_seconds_), setting_text("sample 100")));
  }

  void warn_of_size(double bytes) const {
    if (bytes <= kZenodoBytes) return;
    request_.notice(fmt::format(
        "the data set has {:.0f} GB or more, and Zenodo takes 50 GB unless it is asked for more", bytes / 1e9));
  }

  const PublishRequest& request_;
  DataSet set_;
  std::optional<RunReader> run_;      // on the leader, unless it is a survey
  std::optional<Heap> last_sampled_;  // nothing if a sample may be any heap
  double least_bytes_ = 0;
  Heap unchecked_ = 0;
  double check_seconds_ = 0;
};

}  // namespace

Publication publish(const PublishRequest& request, Team& team) {
  Publisher publisher(request);
  team.together([&] {
    if (team.leads()) publisher.prepare();
  });
  Publication publication{publisher.verify(team), std::nullopt};
  team.together([&] {
    if (team.leads()) publication.last_value = publisher.write(publication.verdict);
  });
  return publication;
}

}  // namespace grundy
