#include "kernels/runs/verify/verify.h"

#include <chrono>
#include <iostream>

#include "driver/commands/command.h"
#include "driver/commands/flags.h"
#include "driver/terminal/progress.h"
#include "driver/terminal/signals.h"
#include "driver/terminal/standard_streams.h"

namespace grundy {
namespace {

class VerifyCommand : public Command {
 public:
  Help help() const override {
    return {"verify", "Check a run's files, summary and certificate, and on request its values",
            "  grundy verify runs/grundy\n"
            "  grundy verify runs/grundy --sample 100         random heaps, over all their splits\n"
            "  grundy verify runs/grundy --full               every heap; the same command resumes\n"
            "  mpirun -n 8 grundy verify runs/grundy --full   the same, shared between ranks"};
  }

  void declare(Arguments& arguments) override {
    arguments.required("DIR", "", folder_, "A run's folder");
    arguments.optional("--sample", "K", sample_, "Also recompute K random heaps from the definition");
    arguments.flag("--full", full_, "Also recheck every heap, by an independent method");
    arguments.optional("--from", "A", from_, "The first heap for --sample or --full (default: 0)");
    arguments.optional("--to", "N", to_, "The last heap for them (default: the run's)");
    arguments.optional("--threads", "T", threads_, "For each rank (default: its share of the CPUs)");
    arguments.optional("--max-time", "TIME", max_time_, "Stop with code 75 after this long; --full saves its progress");
    arguments.flag("--json", json_, "Print the verdict as JSON");
  }

  ExitCode run() override {
    return run_as_team(invocation, [&](Team& team) {
      catch_stop_signals();
      VerifyRequest request;
      team.together([&] { request = parse_request(team); });
      StageProgress stages;
      if (team.leads()) stages.watch(request.settings);
      request.notice = [&](const std::string& message) {
        stages.clear();
        tell(message);
      };
      const Verdict verdict = verify_run(request, team);
      stages.clear();
      return team.leads() ? report(verdict) : kDone;
    });
  }

 private:
  VerifyRequest parse_request(const Team& team) const {
    VerifyRequest request;
    request.folder = folder_;
    request.full = full_;
    if (sample_) {
      if (full_) throw InputError("--sample and --full exclude each other; --full checks every heap");
      request.samples = parse_count(*sample_, "--sample");
      if (request.samples < 1 || request.samples > kMaxSamples) {
        throw InputError("--sample takes 1 to " + with_commas(kMaxSamples) + " heaps; --full checks every heap");
      }
    }
    if (from_) request.from = parse_count(*from_, "--from");
    if (to_) request.to = parse_count(*to_, "--to");
    request.settings.threads = team.threads_of_rank(asked_threads(threads_));
    request.settings.memory_bytes = default_memory_cap({request.settings.threads});
    request.settings.interrupted = stop_requested;
    if (max_time_) {
      const auto end =
          std::chrono::steady_clock::now() + std::chrono::duration<double>(parse_duration(*max_time_, "--max-time"));
      request.time_is_up = [end] { return std::chrono::steady_clock::now() >= end; };
      // A full check ends by itself once it has something to save, and is given a moment for that.
      request.settings.interrupted = [last = end + std::chrono::seconds(full_ ? 3 : 0)] {
        return stop_requested() || std::chrono::steady_clock::now() >= last;
      };
    }
    return request;
  }

  ExitCode report(const Verdict& verdict) const {
    if (json_) {
      std::cout << verdict_json(verdict);
    } else {
      for (const std::string& line : verdict.checked) std::cout << "ok: " << line << '\n';
    }
    std::cout.flush();
    if (verdict.failure) {
      tell(*verdict.failure);
      return kFailed;
    }
    if (!verdict.stopped) return kDone;
    // Unlike --max-time, the warning of a batch system would be answered by a requeue.
    if (full_ && !verdict.advanced && time_limit_signalled()) {
      return report_no_progress("nothing is wrong so far, but no new heap was checked", true);
    }
    tell(!full_ ? "stopped early"
         : verdict.advanced
             ? "stopped early; the same command resumes the check"
             : "stopped early, and made no progress; the same command needs more time to resume the check");
    return kStoppedEarly;
  }

  std::string folder_;
  std::optional<std::string> sample_, from_, to_, threads_, max_time_;
  bool full_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace grundy
