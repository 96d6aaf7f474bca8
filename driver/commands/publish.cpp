#include <iostream>

#include "driver/commands/command.h"
#include "driver/terminal/progress.h"
#include "driver/terminal/signals.h"
#include "workflow/publish/publication.h"

namespace grundy {
namespace {

PublishRequest publish_request(const Given& given, const Team& team) {
  PublishRequest request;
  request.folder = given["DIR"];
  request.output = given["--output"];
  request.to = given.count("--to");
  if (given.has("--format")) request.format = choose_format(Table::kValues, given["--format"], {});
  request.samples = given.samples();
  if (request.samples > 0 && given.has("--full")) {
    throw InputError("--sample and --full exclude each other here; --sample asks for less than every heap");
  }
  request.settings = given.settings(team);
  return request;
}

ExitCode report_publication(const Path& output, const Publication& publication) {
  if (publication.verdict.stopped) {
    tell("stopped early; the same command resumes the check");
    return kStoppedEarly;
  }
  const std::optional<Heap>& last_value = publication.last_value;
  for (const std::string& line : publication.verdict.checked) std::cout << "ok: " << line << '\n';
  std::cout
      << "Wrote " << shown(output) << ", with "
      << (last_value ? "the run and the values of heaps 0.." + with_commas(*last_value) : "the table and its runs")
      << ".\nUpload it as one archive, such as a .tar.gz: Zenodo keeps no folders, and takes at most 100 files.\n";
  return kDone;
}

ExitCode publish_command(const Given& given) {
  return run_as_team(given, [&](Team& team) {
    catch_stop_signals();
    PublishRequest request;
    team.together([&] { request = publish_request(given, team); });
    StageProgress stages;
    if (team.leads()) stages.watch(request.settings);
    request.notice = stages.notice();
    const Publication publication = publish(request, team);
    stages.clear();
    return team.leads() ? report_publication(request.output, publication) : kDone;
  });
}

}  // namespace

const Command kPublishCommand{
    "publish",
    "Verify a run or a survey, and write it as a data set that can be uploaded and cited",
    "  grundy publish runs/0.16 -o data\n"
    "  grundy publish runs/grundy -o data --to 1e7 --format npy",
    {{Flag::kRequired, "DIR", "", "The folder of a run or a survey"},
     {Flag::kRequired, "-o,--output", "FOLDER", "A new or empty folder"},
     {Flag::kOptional, "--to", "N", "The last heap in the file of values (default: the run's last)"},
     {Flag::kOptional, "--format", "F", "Of that file: csv (default), bfile, list, json, u32, npy or h5"},
     {Flag::kSwitch, "--full", "", "Check every heap that the ledger lacks, which is the default"},
     {Flag::kOptional, "--sample", "K", "Check only K random heaps, which the data set then says at its top"},
     {Flag::kOptional, "--threads", "T", "Threads for verifying, and for values that are not stored"}},
    publish_command,
};

}  // namespace grundy
