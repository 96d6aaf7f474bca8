#include "workflow/store/thinned_copy.h"

#include "workflow/store/certificate_file.h"
#include "workflow/store/value_store.h"

namespace grundy {

void write_thinned_copy(RunReader& run, const Path& folder) {
  Index index = run.index();
  RunSummary& summary = index.summary;
  summary.keep = Keep::kWaypoints;
  summary.verifies = false;  // the copy has no ledger, and would check every heap again
  index.kept.clear();
  index.period_search = index.period_search.value_or(SearchState{});
  // Its segments are other files than the original's, so it needs an identity of its own.
  index.layout = {run.run_id().substr(0, 8) + signature_text(summary.statistics.signature), 1, {}, {}};

  const Ranges wanted = intersection(kept_under_waypoints(summary.state), run.stored());
  SourceOf watched([&](Heap first, std::span<Value> values) {
    run.settings().go_on({"copy", true}, first, summary.statistics.size);
    run.read(first, values);
  });
  SegmentReader segments(folder, index.layout);
  ValueStore store(folder, index.layout, segments, Keep::kAll, crew_size(run.settings()));  // which packs tightest
  store.fill(wanted, watched);
  store.seal(wanted);

  write_index(temporary_name(folder / kIndexFile), index);
  commit_file(temporary_name(folder / kIndexFile), folder / kIndexFile);
  if (const auto& proof = summary.proof) {
    write_file_atomically(folder / certificate_name(*proof), certificate_json(summary.game, *proof));
  }
}

}  // namespace grundy
