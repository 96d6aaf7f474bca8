#include "workflow/survey/agreeing_games.h"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "workflow/store/run_reader.h"
#include "workflow/survey/form_job.h"

namespace grundy {
namespace {

// Most games differ by this heap, and it is soon read.
constexpr Heap kFirstComparedHeap = 1024;

// Past this heap values may have to be recomputed, so rows are compared where their runs have stored a signature.
constexpr Heap kLastHeapRead = Heap{1} << 22;

struct Candidate {
  SurveyRow* row;
  std::string bare_form;

  Heap last_heap() const { return row->figures->last_heap; }
};

using Candidates = std::vector<const Candidate*>;

// For two rows of one group. The maximum guards against equal signatures by chance, in a survey of very many games.
bool may_be_named(const Candidate& one, const Candidate& other) {
  const auto marks = [](const Figures& all) { return std::tuple(all.signature, all.max_value, all.max_heap); };
  return one.bare_form != other.bare_form &&
         (one.last_heap() != other.last_heap() || marks(*one.row->figures) == marks(*other.row->figures));
}

// The rows of the group agree as far as its shortest go, which end at `last_heap`. Returns the longer ones.
Candidates name_partners(const Candidates& group, Heap last_heap) {
  Candidates shortest;
  Candidates longer;
  for (const Candidate* each : group) (each->last_heap() == last_heap ? shortest : longer).push_back(each);
  for (const Candidate* each : group) {
    const Candidates& others = each->last_heap() == last_heap ? group : shortest;
    const auto found =
        std::ranges::find_if(others, [&](const Candidate* other) { return may_be_named(*each, *other); });
    if (found != others.end()) each->row->agrees_with = (*found)->row->game;
  }
  return longer;
}

// The signatures of rows' first heaps. Codes of one run and one shift share theirs.
class PrefixSignatures {
 public:
  PrefixSignatures(const Path& folder, const Settings& settings) : folder_(folder), settings_(settings) {}

  std::optional<std::uint32_t> of(const SurveyRow& row, Heap last_heap) {
    if (last_heap == row.figures->last_heap) return row.figures->signature;
    const auto [known, is_new] = known_.try_emplace({row.run, row.shift, last_heap});
    try {
      if (is_new) known->second = read(row, last_heap);
    } catch (const Interrupted&) {
      throw;
    } catch (const Error&) {
      return std::nullopt;
    }
    return known->second;
  }

 private:
  std::optional<std::uint32_t> read(const SurveyRow& row, Heap last_heap) const {
    settings_.poll();
    RunReader run(folder_ / row.run, settings_);
    const std::vector<std::uint32_t>& stored = run.statistics().signatures;
    for (std::size_t power = 0; power < stored.size(); ++power) {
      const Heap size = (Heap{1} << power) + 1;
      if (row.shift + size != last_heap + 1) continue;
      return join_signatures(extend_signature(0, std::vector<Value>(row.shift)), stored[power], size);
    }
    SourceOf watched([&](Heap first, std::span<Value> values) {
      settings_.poll();
      run.read(first, values);
    });
    const Figures figures = FormFigures(run.summary(), watched, last_heap).of(run.game(), row.shift);
    return figures.last_heap == last_heap ? std::optional(figures.signature) : std::nullopt;
  }

  const Path& folder_;
  const Settings& settings_;
  std::map<std::tuple<std::string, Heap, Heap>, std::optional<std::uint32_t>> known_;
};

// The heap up to which rows of different lengths are compared, when the shortest of them is this one.
Heap last_compared_heap(const Candidate& shortest) {
  if (shortest.last_heap() <= kLastHeapRead) return shortest.last_heap();
  const Heap shift = shortest.row->shift;
  return shift + static_cast<Heap>(std::bit_floor(static_cast<std::uint64_t>(shortest.last_heap() - shift)));
}

}  // namespace

void find_agreeing_games(const Path& folder, std::vector<SurveyRow*> rows, const Settings& settings) {
  std::ranges::sort(rows, {}, &SurveyRow::game);
  std::vector<Candidate> all;
  for (SurveyRow* row : rows) {
    row->agrees_with.clear();
    if (row->figures) all.push_back({row, bare_form(*row).name()});
  }
  struct Group {
    Candidates rows;
    bool passed_first_heaps = false;
  };
  std::vector<Group> groups(1);
  for (const Candidate& each : all) groups[0].rows.push_back(&each);

  PrefixSignatures signatures(folder, settings);
  while (!groups.empty()) {
    const Group group = std::move(groups.back());
    groups.pop_back();
    const auto is_like_first = [&](const Candidate* each) { return each->bare_form == group.rows[0]->bare_form; };
    if (std::ranges::all_of(group.rows, is_like_first)) continue;

    const auto [shortest, longest] = std::ranges::minmax(group.rows, {}, &Candidate::last_heap);
    const bool one_length = shortest->last_heap() == longest->last_heap();
    const bool first_look = !one_length && !group.passed_first_heaps && shortest->last_heap() > kFirstComparedHeap;
    const Heap heap = one_length   ? shortest->last_heap()
                      : first_look ? kFirstComparedHeap
                                   : last_compared_heap(*shortest);
    std::map<std::uint32_t, Candidates> by_signature;
    for (const Candidate* each : group.rows) {
      if (const auto signature = signatures.of(*each->row, heap)) by_signature[*signature].push_back(each);
    }
    for (const auto& [signature, equal] : by_signature) {
      groups.push_back({first_look ? equal : name_partners(equal, shortest->last_heap()), heap >= kFirstComparedHeap});
    }
  }
}

}  // namespace grundy
