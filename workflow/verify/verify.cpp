#include "workflow/verify/verify.h"

#include <algorithm>

#include <fmt/format.h>

#include "kernels/check/certificate_check.h"
#include "workflow/store/certificate_file.h"
#include "workflow/verify/full_check.h"
#include "workflow/verify/ledger_file.h"
#include "workflow/verify/sample_check.h"
#include "workflow/verify/summary_check.h"

namespace grundy {
namespace {

void check_no_late_rare_heap(const Statistics& statistics, const WindowHypotheses& claim) {
  for (Value value = 0; value < statistics.values.size(); ++value) {
    for (const Heap last : statistics.values[value].last) {
      if (last > claim.depth && claim.classes.is_rare(last, value)) {
        throw Refuted(fmt::format("the certificate is wrong: heap {} is rare under its mask", last));
      }
    }
  }
}

std::optional<Proof> certificate_in(const RunReader& run) {
  const std::optional<Proof>& stated = run.summary().proof;
  std::optional<Proof> found;
  for (const std::string_view name : kCertificateFiles) {
    const Path path = run.folder() / name;
    const std::optional<std::string> text = read_file(path);
    if (!text && stated && name == certificate_name(*stated)) {
      throw DamagedFile(path, "is missing, though the run states a period; grundy run writes it again");
    }
    if (!text) continue;
    demand(!found, "the folder holds two");
    found = parse_certificate(*text, run.game(), shown(path));
  }
  // A run that is going, or was killed, may have written it for a checkpoint later than this one.
  return !stated && found && found->basis.heaps.end > run.statistics().size ? std::nullopt : found;
}

std::optional<WindowHypotheses> check_proof(RunReader& run, std::vector<std::string>& lines) {
  const std::optional<Proof> proof = certificate_in(run);
  if (!proof) return std::nullopt;
  const Settings& settings = run.settings();
  const Heap size = run.statistics().size;
  const std::unique_ptr<RunReader> again = run.another(settings);
  std::vector<std::string> passed = check_certificate(run.game(), *proof, run, *again, size, settings);
  if (run.stores_all()) passed.push_back(check_pattern(*proof, run, *again, size, settings));
  const auto hypotheses = hypotheses_of(run.game(), *proof);
  if (hypotheses) {
    check_no_late_rare_heap(run.statistics(), *hypotheses);
    passed.push_back("by the run's records no heap above " + with_commas(hypotheses->depth) + " is rare; only " +
                     setting_text("full") + " rechecks that and the witnesses");
  }
  demand(run.summary().proof.value_or(*proof) == *proof, "the run's index holds another");
  for (const std::string& line : passed) lines.push_back("certificate (" + theorem_name(proof->theorem) + "): " + line);
  return hypotheses;
}

// A sample reads every heap below its own. Beside a full check it keeps to the stored prefix, so that no heap is
// recomputed twice.
void draw_sample(const VerifyRequest& request, RunReader& run, Range heaps, Verdict& verdict) {
  if (request.samples == 0) return;
  if (request.full) heaps = overlap(heaps, run.stored().front());
  if (heaps.size() > 0) {
    attempt(verdict, [&] { verdict.checked.push_back(check_sample(run, heaps, request.samples)); });
  } else {
    verdict.not_checked.push_back("a sample, which beside " + setting_text("full") +
                                  " takes only heaps below which all values are stored");
  }
}

// All that the leader does alone. False if no full check can follow. If that is to read every value in order, it gets
// `summary` to feed, which saves reading them twice.
bool check_alone(const VerifyRequest& request, int ranks, std::unique_ptr<RunReader>& opened, FullCheckBasis& basis,
                 std::optional<SummaryCheck>& summary, Verdict& verdict) {
  std::vector<std::string>& lines = verdict.checked;
  attempt(verdict, [&] { opened = request.open(); });
  if (!opened) return false;
  RunReader& run = *opened;
  verdict.game = run.game().name();
  verdict.last_heap = run.last_heap();
  basis.heaps = requested_heaps(request, run.last_heap());
  basis.counts = !run.stores_all();
  const LedgerStanding standing = request.keeps_ledger ? ledger_standing(run) : LedgerStanding{};
  verdict.claims = standing.claims;
  const bool all_heaps = basis.heaps.size() == run.statistics().size;
  if (request.full && request.skips_rest && !all_heaps) {
    verdict.not_checked.push_back("the other heaps' files, the summary and any certificate; a check without " +
                                  setting_text("from") + " and " + setting_text("to") + " takes them in");
    basis.sound = attempt(verdict, [&] {
      if (const std::optional<Proof> proof = certificate_in(run)) basis.hypotheses = hypotheses_of(run.game(), *proof);
    });
    draw_sample(request, run, basis.heaps, verdict);
    return true;
  }

  const bool intact = !run.has_files() || attempt(verdict, [&] {
    const RunReader::Checked checked = run.check_files();
    lines.push_back(with_commas(checked.files) + " files of " + with_commas(static_cast<std::int64_t>(checked.bytes)) +
                    " bytes match their checksums");
  });
  if (!intact) return false;

  // A wrong value makes these fail too, so the search for its heap goes on.
  basis.sound = attempt(verdict, [&] {
    // Values that are only held have no summary but the one that was just counted from them.
    basis.stored_signature = run.statistics().signature;
    const bool reads_all =
        request.full && all_heaps && ranks == 1 && run.stores_all() && (request.again || standing.passed.empty());
    if (run.has_files() && reads_all) {
      summary.emplace(run.statistics());
      basis.summary_line = std::ssize(lines);
    } else if (run.has_files()) {
      SummaryCheck check(run.statistics());
      basis.stored_signature = check.read(run);
      lines.push_back(check.conclude());
    }
    basis.hypotheses = check_proof(run, lines);
  });
  if (verdict.stopped) return false;
  draw_sample(request, run, basis.heaps, verdict);
  return request.full;
}

// One name may mean several folders: on disks of their own, or from different working folders.
void require_one_run(const VerifyRequest& request, Team& team) {
  std::string run_id;
  try {
    run_id = request.open()->run_id();
  } catch (const Error&) {
    run_id = "";  // if the ranks agree on that, the leader will say why
  }
  const std::vector<std::string> ids = team.gather(run_id);
  team.together([&] {
    if (run_id == ids.front()) return;
    throw InputError(fmt::format("{} is not the same run on rank {} as on rank 0; put it on a shared file system",
                                 shown(request.folder), team.rank()));
  });
}

}  // namespace

Verdict verify_run(const VerifyRequest& request, Team& team, Verdict verdict) {
  if (team.size() > 1) require_one_run(request, team);
  std::unique_ptr<RunReader> run;
  FullCheckBasis basis;
  std::optional<SummaryCheck> summary;
  bool full_follows = false;
  team.together(
      [&] { full_follows = team.leads() && check_alone(request, team.size(), run, basis, summary, verdict); });
  if (!team.leader_says(full_follows)) return verdict;
  check_fully(request, team, run.get(), basis, summary ? &*summary : nullptr, verdict);
  return verdict;
}

}  // namespace grundy
