#include <chrono>
#include <iostream>

#include "driver/commands/command.h"
#include "driver/terminal/progress.h"
#include "driver/terminal/signals.h"
#include "workflow/publish/folder_check.h"

namespace grundy {
namespace {

VerifyRequest verify_request(const Given& given, const Team& team) {
  VerifyRequest request;
  request.folder = given["DIR"];
  request.full = given.has("--full");
  request.again = given.has("--again");
  if (request.again && !request.full) throw InputError("--again needs --full");
  request.samples = given.samples();
  request.from = given.count("--from").value_or(0);
  request.to = given.count("--to");
  request.settings = given.settings(team);
  if (const std::optional<double> seconds = given.seconds("--max-time")) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(*seconds);
    request.time_is_up = [end] { return std::chrono::steady_clock::now() >= end; };
    // A full check ends by itself once it has something to save, and is given a moment for that.
    request.settings.interrupted = [last = end + std::chrono::seconds(request.full ? 3 : 0)] {
      return stop_requested() || std::chrono::steady_clock::now() >= last;
    };
  }
  return request;
}

ExitCode report(const Given& given, const Verdict& verdict) {
  const bool full = given.has("--full");
  if (given.has("--json")) {
    std::cout << verdict_json(verdict);
  } else {
    for (const std::string& line : verdict.checked) std::cout << "ok: " << line << '\n';
  }
  std::cout.flush();
  for (const std::string& line : verdict.not_checked) tell("not checked: " + line);
  for (const std::string& line : verdict.claims) tell(line);
  if (verdict.failure) {
    tell(*verdict.failure);
    return kFailed;
  }
  if (!verdict.stopped) return kDone;
  if (!verdict.resumable) {
    tell("stopped early; this check keeps no record, so it would start again");
    return kFailed;
  }
  // After a batch system's warning, exit code 75 would requeue a job that can never advance.
  if (full && !verdict.advanced && time_limit_signalled()) {
    return report_no_progress("nothing is wrong so far, but no new heap was checked", true);
  }
  const std::string command = given.has("--again") ? "the same command without --again" : "the same command";
  tell(!full              ? "stopped early"
       : verdict.advanced ? "stopped early; " + command + " resumes the check"
                          : "stopped early, and made no progress; " + command + " needs more time to resume the check");
  return kStoppedEarly;
}

ExitCode verify_command(const Given& given) {
  return run_as_team(given, [&](Team& team) {
    catch_stop_signals();
    VerifyRequest request;
    team.together([&] { request = verify_request(given, team); });
    StageProgress stages;
    if (team.leads()) stages.watch(request.settings);
    request.notice = stages.notice();
    const Verdict verdict = verify_folder(request, team);
    stages.clear();
    return team.leads() ? report(given, verdict) : kDone;
  });
}

}  // namespace

const Command kVerifyCommand{
    "verify",
    "Check the files, tables and certificates of a run, a survey or a data set, and on request its values",
    "  grundy verify runs/grundy\n"
    "  grundy verify runs/grundy --sample 100         random heaps, over all their splits\n"
    "  grundy verify runs/grundy --full               every heap; the same command resumes\n"
    "  mpirun -n 8 grundy verify runs/grundy --full   the same, shared between ranks",
    {{Flag::kRequired, "DIR", "", "The folder of a run or a survey, or one that publish wrote"},
     {Flag::kOptional, "--sample", "K", "Also recompute K random heaps from the definition"},
     {Flag::kSwitch, "--full", "", "Also recheck every heap, by an independent method"},
     {Flag::kSwitch, "--again", "", "With --full: also those that the ledger has as checked"},
     {Flag::kOptional, "--from", "A", "The first heap for --sample or --full (default: 0)"},
     {Flag::kOptional, "--to", "N", "The last heap for them (default: the run's)"},
     {Flag::kOptional, "--threads", "T", "For each rank (default: its share of the CPUs)"},
     {Flag::kOptional, "--max-time", "TIME", "Stop with code 75 after this long; --full saves its progress"},
     {Flag::kSwitch, "--json", "", "Print the verdict as JSON"}},
    verify_command,
};

}  // namespace grundy
