#include "kernels/sequence/octal_engine.h"

#include <chrono>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/space/definition.h"
#include "kernels/mex/space/split_search.h"
#include "kernels/sequence/team_size.h"

namespace grundy {
namespace {

constexpr Heap kFirstReview = 64;
constexpr auto kScanTime = std::chrono::milliseconds(200);

}  // namespace

OctalEngine::OctalEngine(const Game& game, OctalRules rules, const Settings& settings, Archive* store,
                         const SequenceState& resume)
    : game_(game),
      rules_(std::move(rules)),
      settings_(settings),
      threads_(crew_size(settings)),
      policy_(settings),
      archive_(*this, store) {
  if (settings.ranks != nullptr) followers_ = std::make_unique<Followers>(rules_, *settings.ranks);
  if (resume.size > 0) restore(resume, *store);
}

void OctalEngine::restore(const SequenceState& resume, Archive& store) {
  const Heap size = keep_from_ = resume.size;
  if (resume.space) {
    rare_ = read_rare_heaps(store, *resume.space);
    find_late_heaps();
    rare_when_chosen_ = rare_->count_below(size / 2);
    since_ = resume.space->since;
    deepest_witness_ = resume.space->deepest_witness;
  }
  deep_ = resume.deep;
  if (resume.woken()) woken_ = resume.waypoint_length;

  Heap prefix_end = resume.whole() ? size : resume.prefix_end;
  Heap window_first = resume.whole() ? size : resume.window_first;
  const bool too_long = prefix_end + size - window_first > policy_.capacity();
  if (rare_ && resume.waypoint_length > 0 && (too_long || (rare_->has_late() && !resume.whole()))) {
    const HistoryNeed needed = need(size);
    prefix_end = std::min(prefix_end, std::max(policy_.length(needed), needed.prefix));
    window_first =
        std::max(resume.whole() ? prefix_end : window_first, size - std::max(policy_.length(needed), needed.window));
  }
  policy_.require(History::bytes_for(prefix_end + size - window_first), size);
  history_ = History(store, prefix_end, window_first, size);
  largest_ = std::max<Value>(resume.largest, largest_of(history_.view().data, history_.held()));

  bool sound = history_.whole() ? !woken_ : rare_ && can_propose(rare_->mask);
  if (sound && rare_) {
    Heap count = 0;
    for (Heap heap = 1; heap < prefix_end; ++heap) count += rare_->mask.is_common(heap, history_.view()[heap]) ? 0 : 1;
    sound = count == rare_->count_below(prefix_end) && resume.space.value().last_rare == rare_->last() &&
            (history_.whole() || woken_ || std::min(prefix_end, history_.window_length()) >= need().least);
  }
  if (!sound) throw Error("the saved state does not match the saved values");
}

SequenceState OctalEngine::state() const {
  SequenceState state{history_.size(), std::nullopt, history_.prefix_end(), history_.window_first(), 0, largest_,
                      deep_,           spills()};
  if (!rare_) return state;
  SparseSpace& space = state.space.emplace(SparseSpace{rare_->mask, rare_->last(), since_, deepest_witness_});
  const Heap early = std::min(rare_->early_count(), rare_->count() - (woken_ ? 1 : 0));
  for (Heap i = early; i < rare_->count(); ++i) space.late.push_back({rare_->heaps[i], rare_->values[i]});
  if (early > 0 && !space.late.empty()) space.last_early = rare_->heaps[early - 1];
  if (can_propose(rare_->mask)) state.waypoint_length = woken_.value_or(reach());
  return state;
}

KernelCounts OctalEngine::counts() const {
  KernelCounts counts = counts_;
  for (const SpotCheck* check : {&scan_check_, &proposal_check_, &search_check_}) {
    counts.spot_checks += check->checked();
    counts.spot_check_seconds += check->seconds();
  }
  return counts;
}

void OctalEngine::advance(Heap end, Heap keep_from, JobQueue& side_jobs) {
  keep_from_ = keep_from;
  if (!deep_.lacking.empty()) return search_beyond_memory();
  if (woken_) wake();
  if (history_.size() >= next_review_) review();
  end = std::min(end, next_review_);
  const bool proposing = next_heap_failed_ || proposing_pays();
  scanning_ = !proposing;
  counts_.most_threads = std::max(counts_.most_threads, threads());
  Crew::lead(threads(), [&](Crew& /*crew*/) { proposing ? propose(end, side_jobs) : scan(end, side_jobs); });
}

int OctalEngine::threads() const {
  return prover_ && !scanning_ ? prover_->threads() : std::min(threads_, scan_members());
}

// Where rare heaps cut the batches short, one call proves several batches. It ends at a late one, for which the caller
// may have to store more.
void OctalEngine::propose(Heap end, JobQueue& side_jobs) {
  // The scanner is kept until the run has grown by a quarter, in case what it has learnt is needed again.
  if (history_.size() > since_ + since_ / 4) scanner_.reset();
  const Heap enough = std::min(end, history_.size() + kShortestBatch);
  const auto deadline = std::chrono::steady_clock::now() + kScanTime;
  const Heap first = history_.size();
  do {
    if (!next_heap_failed_) adapt_prover();
    if (next_heap_failed_ || history_.size() < prover_->earliest()) {
      settle_next_heap();
    } else {
      propose_and_witness(end, side_jobs);
    }
    if (woken_ || !deep_.lacking.empty() || (rare_->has_late() && rare_->last() >= first)) return;
  } while (history_.size() < enough && !outgrown() && prover_ && std::chrono::steady_clock::now() < deadline);
}

// Looks at the game's shape again, at geometrically spaced heaps.
void OctalEngine::review() {
  const Heap size = history_.size();
  next_review_ = std::max(kFirstReview, size + size / 2);
  if (size < kFirstReview) return;

  // The mask is chosen again only if its rare heaps have grown by 1/32 since the last choice. Otherwise no other mask
  // can be much better.
  if (history_.whole() && !next_heap_failed_ && (!rare_ || 32 * rare_->count() > 33 * rare_when_chosen_)) {
    std::optional<RareList> best = find_sparse_space(rules_, history_.newest(size));
    rare_when_chosen_ = best ? best->count() : 0;
    if (!best || !rare_ || best->count() < rare_->count()) {
      drop_prover();
      rare_ = std::move(best);
      if (rare_) find_late_heaps();
      since_ = size;
    }
  }
}

void OctalEngine::adapt_prover() {
  const std::uint64_t echo_bytes = spills() ? policy_.echo_bytes() : 0;
  const std::uint64_t spare_bytes = policy_.spare_bytes(need(), history_.size());
  if (!prover_) prover_ = std::make_unique<Prover>(rules_, *rare_, settings_, followers_.get());
  prover_->adapt(history_, spare_bytes - std::min(echo_bytes, spare_bytes));
  policy_.set_aside(prover_->bytes() + echo_bytes);
  proving_ = prover_->cost();
}

void OctalEngine::drop_prover() {
  prover_.reset();
  policy_.set_aside(0);
}

double OctalEngine::scan_cycles() const { return cost::scan(history_.size(), std::ssize(rules_.leave_two), largest_); }

bool OctalEngine::scan_is_shared() const {
  return followers_ &&
         (settings_.thresholds.always_share || scan_suits(history_.size(), scan_cycles(), followers_->share()));
}

int OctalEngine::scan_members() const {
  return BlockScanner::busy_members(history_.size(), scan_is_shared() ? followers_->share().members : threads_);
}

bool OctalEngine::proposing_pays() {
  const Heap size = history_.size();
  if (!rare_ || !can_propose(rare_->mask) || (history_.whole() && size < settings_.thresholds.propose_from))
    return false;
  adapt_prover();
  if (!history_.whole() || settings_.thresholds.always_propose) return true;

  // Only proposing can do without the whole history.
  if (size + BlockScanner::block_heaps(size, scan_members()) > policy_.capacity()) return true;
  if (settled() && size >= std::min(settings_.thresholds.whole_history, policy_.capacity() / 4)) return true;

  return prover_->cycles() * cost::kProposingMargin * (scanning_ ? 1 : cost::kRungInUse) <
         scan_cycles() / scan_members();
}

void OctalEngine::scan(Heap end, JobQueue& side_jobs) {
  if (prover_) prover_->withdraw();
  const Heap first = history_.size();
  const auto deadline = std::chrono::steady_clock::now() + kScanTime;
  do {
    const Heap size = history_.size();
    if (size > first && size >= policy_.capacity()) break;
    policy_.require(History::bytes_for(size + 1), size);
    const auto started = SpotCheck::Clock::now();
    const Heap proved = scan_block(end, side_jobs);
    while (history_.size() < proved && !outgrown()) accept_next_heap(history_.view()[history_.size()]);
    counts_.scan += history_.size() - size;
    since_ = history_.size();
    spot_check(scan_check_, size, started);
  } while (history_.size() < end && !outgrown() && !proposing_pays() && std::chrono::steady_clock::now() < deadline);
}

Heap OctalEngine::scan_block(Heap end, JobQueue& side_jobs) {
  const Heap size = history_.size();
  if (scan_is_shared()) {
    const Heap proved = followers_->order({end, largest_}, history_, side_jobs).proved_end;
    counts_.shared += proved - size;
    return proved;
  }
  if (!scanner_) scanner_ = std::make_unique<BlockScanner>(rules_);
  history_.reserve(size + 2 * BlockScanner::block_heaps(size, scan_members()));
  return scanner_->prove_block(history_.view().data, size, end, largest_, {scan_members()});
}

void OctalEngine::propose_and_witness(Heap end, JobQueue& side_jobs) {
  const Heap first = history_.size();
  const auto started = SpotCheck::Clock::now();
  const Heap visible = std::min({history_.prefix_end(), history_.window_length(), policy_.length({})});
  end = std::min(end, first + prover_->start(history_, visible));
  end = slide_echoes(policy_.make_room(history_, need(), keep_from_, end));

  Witnessed result = prover_->prove(history_, end, largest_, side_jobs);
  if (result.largest >= settings_.thresholds.tuned_values) {
    // A value has outgrown the tuned kernels, so the proposals after it may have overflowed. The batch ends before it.
    result.proved_end = first;
    result.lacking.reset();
    while (history_.view()[result.proved_end] < settings_.thresholds.tuned_values) ++result.proved_end;
    result.largest = largest_of(history_.view().at(first), result.proved_end - first);
  }
  history_.grow_to(result.proved_end);
  largest_ = std::max(largest_, result.largest);
  deepest_witness_ = std::max(deepest_witness_, result.deepest);
  spot_check(proposal_check_, first, started);
  counts_.most_table_bytes = std::max(counts_.most_table_bytes, prover_->bytes());
  counts_.proposed += result.proved_end - first;
  if (prover_->shared()) counts_.shared += result.proved_end - first;
  if (prover_->depth() > rules_.last_digit + 1) counts_.sifted += result.proved_end - first;
  next_heap_failed_ = result.proved_end < end;
  lacking_ = history_.whole() ? result.lacking : std::nullopt;
  prover_->note_batch(history_, {first, end}, result);
  if (result.proved_end == first) settle_next_heap();
}

// Adds the next heap to the history. Its value must be proved, and already written in its place.
void OctalEngine::accept_next_heap(Value value) {
  const Heap heap = history_.size();
  if (rare_ && value == std::bit_ceil(largest_ + 1) && !rare_->mask.is_common(heap, value)) {
    // No earlier value or option has this bit, so the mask is free to make it common.
    rare_->mask.bits ^= value;
    drop_prover();
    next_review_ = std::min(next_review_, std::max(heap + 1, kFirstReview));
  }
  if (const Heap earlier_reach = rare_ ? reach() : 0; rare_ && rare_->note(heap, value)) {
    // The heap will be a part in splits of every later heap, and the other part can be any heap at all.
    if (!history_.whole()) woken_ = earlier_reach;
    find_late_heaps();
    if (prover_) prover_->take_rare_heap();
  }
  largest_ = std::max(largest_, value);
  history_.grow_to(heap + 1);
}

// Spot-checks the heaps from `first` on, whose witnesses must all be in memory.
void OctalEngine::spot_check(SpotCheck& kernel, Heap first, SpotCheck::Clock::time_point started) const {
  const HistoryView view = history_.view();
  std::optional<SparseMex> sparse;
  if (rare_) sparse.emplace(rules_, *rare_);
  kernel.check({first, history_.size()}, started, [&](Heap heap, auto /*deadline*/) {
    const Value right = sparse ? sparse->prove(view, heap, std::bit_ceil(largest_ + 1))
                               : next_by_definition(rules_, std::span<const ShortValue>(view.data, heap));
    return right == view[heap] ? SpotCheck::kAgrees : SpotCheck::kDiffers;
  });
}

}  // namespace grundy
