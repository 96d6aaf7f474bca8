#include "workflow/publish/data_set_check.h"

#include <algorithm>

#include <fmt/format.h>

#include "kernels/check/certificate_check.h"
#include "workflow/publish/published_values.h"
#include "workflow/publish/summed_folder.h"
#include "workflow/publish/table_check.h"
#include "workflow/store/certificate_file.h"
#include "workflow/store/json_fields.h"
#include "workflow/verify/ledger_file.h"
#include "workflow/verify/verify.h"

namespace grundy {
namespace {

// A file that cannot be read is a finding, and not a mistake in the command.
auto as_finding(const std::string& where, const auto& read) {
  try {
    return read();
  } catch (const Interrupted&) {
    throw;
  } catch (const Refuted&) {
    throw;
  } catch (const Error& error) {
    throw Error(where + error.what());
  }
}

std::optional<Heap> integer_if_any(const Json& object, const std::string& name, Heap most = kMaxHeap) {
  return object.contains(name) && !object[name].is_null() ? std::optional(integer_at(object, name, 0, most))
                                                          : std::nullopt;
}

auto from_package(const Path& folder, const auto& read) {
  const Path path = folder / kPackageFile;
  return as_finding(shown(path) + ": ", [&] { return read(parse_json(read_file(path).value_or(""))); });
}

// What datapackage.json says of the run.
struct Claims {
  explicit Claims(const Json& package) : Claims(package, field_at(package, "grundy")) {}

  Claims(const Json& package, const Json& run)
      : game(Game::parse(text_at(run, "game"))),
        size(integer_at(run, "last_heap", 0, kMaxHeap - 1) + 1),
        signature(signature_at(run, "signature")),
        period(integer_if_any(run, "period")),
        preperiod(integer_if_any(run, "preperiod")),
        arithmetic(run.value("arithmetic", Json())) {
    if (const auto bits = integer_if_any(run, "mask", std::numeric_limits<Value>::max())) {
      const std::optional<Heap> phase = integer_if_any(run, "phase", 1);
      mask = {static_cast<Value>(*bits), phase ? std::optional(static_cast<int>(*phase)) : std::nullopt};
    }
    for (const Json& resource : field_at(package, "resources"))
      files[text_at(resource, "name")] = text_at(resource, "path");
    for (const std::string name : {"values", "records", "zeros", "histogram"}) {
      if (!files.contains(name)) throw Error("it names no file of " + name);
    }
  }

  Game game;
  Heap size;
  std::uint32_t signature;
  std::optional<Heap> period, preperiod;
  Json arithmetic;
  std::optional<Mask> mask;  // the oldest data sets do not state it
  std::map<std::string, std::string> files;
};

std::unique_ptr<RunReader> open_values(const Path& folder, const Claims& claims, const Settings& settings) {
  constexpr std::size_t kMostValues = std::size_t{1} << 24;  // past the number of heaps; each takes 48 bytes
  if (run_folder_of(folder) != folder) return std::make_unique<RunReader>(folder, settings);
  const auto values =
      std::make_shared<const std::vector<Value>>(held_values(folder / claims.files.at("values"), settings));
  const auto large = std::ranges::find_if(*values, [&](Value value) { return value >= kMostValues + values->size(); });
  if (large != values->end())
    throw Refuted("the value " + with_commas(*large) + " is too large to be checked", large - values->begin());
  return std::make_unique<RunReader>(folder, claims.game, values, settings);
}

// Matches the package and the files beside it to the values.
class FileCheck {
 public:
  FileCheck(const Path& folder, const Claims& claims, RunReader& run, Verdict& verdict)
      : folder_(folder), claims_(claims), run_(run), verdict_(verdict) {}

  // Returns the end of the heaps in the file of values.
  Heap check() {
    const Heap values_end = run_.has_files() ? match_values() : size();
    const std::optional<Mask> mask = check_summary();
    const Heap covered = std::max(values_end, claims_.size);
    const bool with_rare = claims_.files.contains("rare");
    check_tables(folder_, run_, {values_end, covered, mask, with_rare});
    const Heap known = std::min(covered, run_.last_known() + 1);
    verdict_.checked.push_back("the tables agree with the values of " + heaps_text({0, known}));
    if (!mask && with_rare) verdict_.not_checked.emplace_back("which heaps are rare, since no mask is stated");
    if (known < covered) {
      verdict_.not_checked.push_back("the signature, and the tables past heap " + with_commas(known - 1) +
                                     " but against the histogram, since the values end there");
    }
    check_stated_proof();
    return values_end;
  }

 private:
  Heap size() const { return run_.statistics().size; }

  Heap match_values() {
    const Path file = folder_ / claims_.files.at("values");
    Heap end = 0;
    std::vector<Value> right;
    read_published_values(file, [&](std::span<const Value> values) {
      run_.settings().go_on({"read", true}, end, std::max(end, size()));
      right.resize(values.size());
      run_.read(end, right);
      const auto [stated, found] = std::ranges::mismatch(values, right);
      const Heap heap = end + (stated - values.begin());
      if (stated != values.end()) {
        throw Refuted(fmt::format("{} gives heap {} the value {}, but the run that gives the signature has {}",
                                  shown(file), heap, *stated, *found),
                      heap);
      }
      end += std::ssize(values);
    });
    verdict_.checked.push_back("the file of values has those of the run, for " + heaps_text({0, end}));
    return end;
  }

  // Returns the mask, if it is known.
  std::optional<Mask> check_summary() {
    if (run_.has_files() && (claims_.game != run_.game() || claims_.size != size())) {
      throw Refuted("datapackage.json states another game or last heap than the run and its certificate");
    }
    if (size() < claims_.size) return claims_.mask;
    Statistics counted;  // values that are only held may go on past the run, by its period
    if (size() > claims_.size)
      read_in_pieces(run_, {0, claims_.size}, [&](Heap, auto values) { counted.append(values); });
    const Statistics& of_run = size() > claims_.size ? counted : run_.statistics();
    if (of_run.signature != claims_.signature)
      throw Refuted("the values do not give the signature in datapackage.json");
    verdict_.checked.push_back(heaps_text({0, claims_.size}) + " give the signature " +
                               signature_text(claims_.signature));
    const std::optional<RareHeaps> rare = of_run.rare(claims_.game);
    return claims_.mask || !rare ? claims_.mask : rare->mask;
  }

  // The verifier checks the certificate, if the values reach as far as it needs.
  void check_stated_proof() {
    std::optional<Proof> proof;
    for (const Path name : kCertificateFiles) {
      if (!claims_.files.contains(name.stem())) continue;
      proof = parse_certificate(read_file(folder_ / name).value_or(""), claims_.game, shown(folder_ / name));
    }
    const std::optional<Proof> plain = if_plain(proof);
    if (claims_.period != (plain ? std::optional(plain->period) : std::nullopt) ||
        claims_.preperiod != (plain ? std::optional(plain->preperiod) : std::nullopt) ||
        nlohmann::json(claims_.arithmetic) != nlohmann::json(arithmetic_json(proof))) {
      throw Refuted("datapackage.json states another period or preperiod than the certificate");
    }
    demand(!run_.has_files() || proof == run_.summary().proof, "the run holds another");
    if (!proof || proof->basis.heaps.end <= size()) return;

    const Range& basis = proof->basis.heaps;
    const Range earlier{basis.first - proof->period, basis.end - proof->period};
    verdict_.not_checked.push_back("the certificate, which needs the values to heap " + with_commas(basis.end - 1));
    demand(basis.end <= claims_.size && (!plain || (proof->earlier == SignedRange{earlier, proof->basis.signature} &&
                                                    earlier.first >= proof->preperiod)),
           "its ranges are not equal, one period apart and within the run");
    if (proof->preperiod < size() - proof->period)
      verdict_.checked.push_back(check_pattern(*proof, run_, run_, size(), run_.settings()));
  }

  const Path& folder_;
  const Claims& claims_;
  RunReader& run_;
  Verdict& verdict_;
};

}  // namespace

void check_package(const Path& folder, const Settings& settings, Verdict& verdict) {
  const FileSums sums = check_sums(folder, settings);
  if (!sums.contains(kPackageFile)) throw DamagedFile(folder / kSumsFile, "does not list datapackage.json");
  from_package(folder, [&](const Json& package) {
    for (const Json& resource : field_at(package, "resources")) {
      const std::string name = text_at(resource, "path");
      const auto sum = sums.find(name);
      if (sum == sums.end()) throw Error("it names " + quoted(name) + ", which SHA256SUMS does not list");
      if (text_at(resource, "hash") != "sha256:" + sum->second.sha256 ||
          std::cmp_not_equal(integer_at(resource, "bytes"), sum->second.bytes)) {
        throw Error("it states another hash or size than " + quoted(name) + " has");
      }
    }
  });
  verdict.checked.push_back(with_commas(std::ssize(sums)) + " files match their SHA-256 sums");
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (entry.is_directory() || name == kSumsFile || name == kLedgerFile || sums.contains(name)) continue;
    verdict.not_checked.push_back(quoted(name) + ", which SHA256SUMS does not list");
  }
}

void check_data_set(const VerifyRequest& request, Team& team, Verdict& verdict) {
  std::optional<Claims> claims;
  std::unique_ptr<RunReader> run;
  const auto load = [&] {
    if (!claims) claims = from_package(request.folder, [](const Json& package) { return Claims(package); });
    if (!run) run = as_finding("", [&] { return open_values(request.folder, *claims, request.settings); });
  };
  VerifyRequest of_run = request;
  of_run.source = [&] {
    load();
    return run->another(request.settings);
  };

  bool goes_on = false;
  team.together([&] {
    if (!team.leads() || !attempt(verdict, load)) return;
    // A wrong value makes this fail too, so the search for its heap goes on.
    attempt(verdict, [&] {
      const Heap values_end = as_finding("", [&] { return FileCheck(request.folder, *claims, *run, verdict).check(); });
      // Past the run, the file has been matched to the period.
      if (request.to && *request.to < values_end) of_run.to = std::min(*request.to, run->last_heap());
    });
    goes_on = !verdict.stopped && attempt(verdict, [&] {
      if (!request.full || request.to || run->statistics().size >= claims->size) return;
      throw Error(fmt::format("the data set describes {}, but holds the values of only {}; {} checks those",
                              heaps_text({0, claims->size}), heaps_text({0, run->last_heap() + 1}),
                              setting_text(fmt::format("to {}", run->last_heap()))));
    });
  });
  if (team.leader_says(goes_on)) verdict = verify_run(of_run, team, verdict);
  if (!claims) return;
  verdict.game = claims->game.name();
  verdict.last_heap = claims->size - 1;
}

}  // namespace grundy
