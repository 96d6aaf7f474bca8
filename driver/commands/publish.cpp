#include <iostream>

#include <fmt/format.h>

#include "driver/commands/command.h"
#include "driver/commands/flags.h"
#include "driver/terminal/progress.h"
#include "driver/terminal/signals.h"
#include "driver/terminal/standard_streams.h"
#include "kernels/check/all_moves.h"
#include "kernels/runs/export/data_set.h"
#include "kernels/runs/verify/verify.h"

namespace grundy {
namespace {

constexpr std::int64_t kSamples = 100;

// A sample reads every heap below it, so one from the end of a long run would cost as much as the run.
constexpr Heap kLastSampled = Heap{1} << 26;

// A sample also tries every move of its heap. In games with many parts, small heaps have billions.
constexpr Heap kMostSampledSplits = Heap{1} << 27;
constexpr Heap kMostSampledMoves = Heap{1} << 21;  // of other games, whose moves cost more

// About 13 GB of CSV. Beyond it, the size is the user's to choose.
constexpr Heap kLastByDefault = 1'000'000'000;

Heap last_sampled(const RunReader& run) {
  const Heap last = std::min(run.last_heap(), kLastSampled);
  const auto octal = as_octal(run.game());
  if (!octal) return last_heap_with_moves(run.game().rules(), last, kMostSampledMoves);
  return std::min(last, 2 * kMostSampledSplits / std::max<Heap>(std::ssize(octal->leave_two), 1));
}

class PublishCommand : public Command {
 public:
  Help help() const override {
    return {"publish", "Verify a run, and write it as a data set that can be uploaded and cited",
            "  grundy publish runs/0.16 -o data\n"
            "  grundy publish runs/grundy -o data --to 1e7 --format npy --full"};
  }

  void declare(Arguments& arguments) override {
    arguments.required("DIR", "", folder_, "The run's folder");
    arguments.required("-o,--output", "FOLDER", output_, "A new or empty folder");
    arguments.optional("--to", "N", to_, "The last heap in the file of values (default: the run's last)");
    arguments.optional("--format", "F", format_, "Of that file: csv (default), bfile, list, json, u32, npy or h5");
    arguments.flag("--full", full_, "Verify every heap, and not only a sample");
    arguments.optional("--threads", "T", threads_, "Threads for verifying, and for values that are not stored");
  }

  ExitCode run() override {
    return run_as_team(invocation, [&](Team& team) {
      catch_stop_signals();
      team.together([&] { prepare(team); });
      const Verdict verdict = verify(team);
      ExitCode code = kDone;
      team.together([&] {
        if (team.leads()) code = publish(verdict);
      });
      return code;
    });
  }

 private:
  // Finds all bad input before the verification, which may take hours.
  void prepare(const Team& team) {
    set_.format = choose_format(Table::kValues, format_.value_or("csv"), {});
    settings_.threads = team.threads_of_rank(asked_threads(threads_));
    settings_.interrupted = stop_requested;
    if (!team.leads()) return;
    stages_.watch(settings_);
    require_new_folder(output_);
    reader_ = std::make_unique<RunReader>(folder_, settings_);
    set_.last_value = to_ ? parse_count(*to_, "--to") : reader_->last_heap();
    reader_->require(set_.last_value);
    if (!to_ && set_.last_value > kLastByDefault) {
      throw InputError("the run goes to heap " + with_commas(set_.last_value) +
                       "; say with --to how many of its values to write (the tables cover them all)");
    }
  }

  Verdict verify(Team& team) {
    VerifyRequest request;
    request.folder = folder_;
    request.settings = settings_;
    request.full = full_;
    set_.verify_options = full_ ? "--full" : fmt::format("--sample {}", kSamples);
    if (!full_) request.samples = kSamples;
    if (!full_ && reader_) {
      const Heap last = last_sampled(*reader_);
      if (last < reader_->last_heap()) {
        request.to = last;
        set_.verify_options += fmt::format(" --to {}", last);
      }
    }
    request.notice = tell;
    return verify_run(request, team);
  }

  ExitCode publish(const Verdict& verdict) {
    stages_.clear();
    if (verdict.failure) throw Error("nothing was published, since the run fails verification: " + *verdict.failure);
    if (verdict.stopped && full_) {
      tell("stopped early; the same command resumes the check");
      return kStoppedEarly;
    }
    try {
      if (verdict.stopped) throw Interrupted();
      if (verdict.last_heap != reader_->last_heap()) {
        throw Error("nothing was published, since the run made a checkpoint just as its verification began; try again");
      }
      set_.checked = verdict.checked;
      write_data_set(*reader_, set_, output_);
      stages_.clear();
    } catch (const Interrupted&) {
      throw Error("stopped by a signal; nothing was published");
    }
    for (const std::string& line : verdict.checked) std::cout << "ok: " << line << '\n';
    std::cout << "Wrote " << shown(output_) << ", with the values of heaps 0.." << with_commas(set_.last_value)
              << ".\n";
    return kDone;
  }

  std::string folder_;
  std::string output_;
  std::optional<std::string> to_, format_, threads_;
  bool full_ = false;

  StageProgress stages_;
  Settings settings_;
  DataSet set_;
  std::unique_ptr<RunReader> reader_;  // on the leader
};

}  // namespace

std::unique_ptr<Command> make_publish_command() { return std::make_unique<PublishCommand>(); }

}  // namespace grundy
