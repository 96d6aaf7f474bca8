#include "kernels/mex/propose/plane_proposer.h"

#include <cstring>

#include "kernels/mex/space/common_values.h"
#include "kernels/mex/space/split_search.h"

namespace grundy {
namespace {

constexpr int kFarStride = padded_row(kPlaneHeaps);
static_assert(kPlaneHeaps <= Echo::kLongestRead);

// Those of the rare heaps below this one have their terms on the planes.
Heap distant_from(const RareList& rare) { return std::min(kLongestWindow, rare.late_from); }

// The indices of the options that one term gives a block, or of the block's own values if the term is {0, 0}.
// A source before heap `oldest` gives none.
void index_block(const DenseIndex& dense, HistoryView history, Heap oldest, Heap first, Heap distance, ShortValue other,
                 std::uint8_t (&indices)[kPlaneHeaps]) {
  const Range sources{std::max({first - distance, oldest, Heap{1}}), first - distance + kPlaneHeaps};
  const Heap missing = std::min(kPlaneHeaps - sources.size(), kPlaneHeaps);
  if (missing == 0) return index_values(dense, history.far(sources), other, first, kPlaneHeaps, indices);
  ShortValue values[kPlaneHeaps] = {};
  if (missing < kPlaneHeaps) std::copy_n(history.far(sources), sources.size(), values + missing);
  index_values(dense, values, other, first, kPlaneHeaps, indices);
  std::fill_n(indices, missing, kNoIndex);
}

}  // namespace

PlaneProposer::PlaneProposer(const OctalRules& rules, const RareList& rare, const PlanePlan& plan, HistoryView history,
                             Heap start, Value largest)
    : rules_(rules),
      rare_(rare),
      plan_(plan),
      dense_(rare.mask),
      start_(start),
      digit_spread_(rules.leave_two.back() - rules.leave_two.front()),
      early_(round_up(digit_spread_, kPlaneHeaps)),
      outlier_terms_(all_terms(rules, rare, dense_)),
      near_tables_(outlier_terms_, plan.planes),
      window_(plan, round_up(outlier_terms_.empty() ? 0 : outlier_terms_.back().distance, kPlaneHeaps) + early_),
      scalar_(rules, rare),
      bound_(std::bit_ceil(std::max({largest, dense_.common_value(0, 8 * plan.planes - 1),
                                     dense_.common_value(1, 8 * plan.planes - 1)}) +
                           1)) {
  assert(plan.planes >= 1 && plan.planes <= kMostPlanes);
  sort_terms();
  far_marks_.resize((plan_.lookahead + 1) * plan_.planes * kFarStride);
  marks_stride_ = static_cast<int>(padded_row(kPlaneHeaps + digit_spread_));
  marks_.resize((near_tables_.word_bytes + 1) * marks_stride_);
  for (int index = 0; index < 8 * plan_.planes; ++index) {
    places_.push_back({index / 8 * marks_stride_, static_cast<std::uint8_t>(1 << index % 8)});
  }
  places_.push_back({near_tables_.word_bytes * marks_stride_, 0});

  load_planes(history);
  for (std::int64_t block = -early_ / kPlaneHeaps; block < 0; ++block) {
    const PlaneRows planes = window_.at(0) + block * kPlaneHeaps;
    for (int task = 0; task < plan_.tasks; ++task) mark_shared(history, planes, block, task);
    gather_marks(planes, block);
    carry_marks();
  }
}

std::vector<Term> PlaneProposer::all_terms(const OctalRules& rules, const RareList& rare, const DenseIndex& dense) {
  std::vector<Term> terms;
  const auto merge_from = [&](std::size_t middle) {
    std::inplace_merge(terms.begin(), terms.begin() + middle, terms.end());
    terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
  };
  for (const Heap removed : rules.leave_one) {
    // A move that swaps the classes takes a common heap to a rare option, and so makes no term.
    if (!rare.mask.swaps_over(removed)) terms.push_back({removed, 0});
  }
  for (const Heap removed : rules.leave_two) {
    const std::size_t middle = terms.size();
    for (Heap i = 0; i < rare.count() && rare.heaps[i] < distant_from(rare); ++i) {
      terms.push_back({rare.heaps[i] + removed, dense.of(rare.values[i])});
    }
    merge_from(middle);
  }
  return terms;
}

void PlaneProposer::sort_terms() {
  const Heap first_removal = rules_.leave_two.front();
  const Heap far_from = (plan_.lookahead + 1) * kPlaneHeaps;
  std::vector<Term> middle;
  std::vector<Term> far;
  RareList near{rare_.mask, {}, {}};
  for (; first_distant_ < rare_.count() && rare_.heaps[first_distant_] < distant_from(rare_); ++first_distant_) {
    const Term term{rare_.heaps[first_distant_] + first_removal, dense_.of(rare_.values[first_distant_])};
    if (term.distance < kPlaneHeaps) {
      near.note(rare_.heaps[first_distant_], rare_.values[first_distant_]);
    } else {
      (term.distance < far_from ? middle : far).push_back(term);
    }
  }
  std::vector<Term> near_terms = all_terms(rules_, near, dense_);
  if (NibbleBlock::suits(near_terms, plan_.planes)) nibbles_.emplace(near_terms);
  near_terms_ = TermTable(std::move(near_terms), plan_.planes);
  middle_terms_ = TermTable(std::move(middle), plan_.planes);
  far_terms_ = TermTable(std::move(far), plan_.planes);
}

void PlaneProposer::load_planes(HistoryView history) {
  const Value candidates = 8 * plan_.planes;
  for (Heap first = start_ - window_.length(); first < start_; first += kPlaneHeaps) {
    std::uint8_t indices[kPlaneHeaps];
    index_block(dense_, history, history.oldest_recent(), first, 0, 0, indices);
    write_planes(indices, kPlaneHeaps, window_.at(0) + (first - start_));
    for (Heap heap = std::max({first, history.oldest_recent(), Heap{1}}); heap < first + kPlaneHeaps; ++heap) {
      if (indices[heap - first] < candidates || !rare_.mask.is_common(heap, history[heap])) continue;
      const auto next = std::ranges::lower_bound(outlier_terms_, start_ - heap, {}, &Term::distance);
      outliers_.push_back({heap, dense_.of(history[heap]), static_cast<std::size_t>(next - outlier_terms_.begin())});
    }
  }
}

PlaneRows PlaneProposer::far_marks(std::int64_t block) {
  const std::int64_t slot = std::max<std::int64_t>(block, 0) % (plan_.lookahead + 1);
  return {far_marks_.data() + slot * plan_.planes * kFarStride, kFarStride, plan_.planes};
}

PlaneRows PlaneProposer::marks() { return {marks_.data(), marks_stride_, plan_.planes}; }

void PlaneProposer::mark_far(HistoryView history, std::int64_t block, int task) {
  // The window may move to the start of its buffer before `block` is proposed. So the address is counted on from an
  // earlier block, all of whose history is already in place.
  const std::int64_t ready = std::max<std::int64_t>(block - plan_.lookahead, 0);
  mark_shared(history, window_.at(ready) + (block - ready) * kPlaneHeaps, block, task);
}

void PlaneProposer::mark_shared(HistoryView history, PlaneRows planes, std::int64_t block, int task) {
  const int first = plan_.planes * task / plan_.tasks;
  const int end = plan_.planes * (task + 1) / plan_.tasks;
  const PlaneRows into = far_marks(block);
  std::memset(into[first], 0, (end - first) * kFarStride);
  mark_block(far_terms_, planes, into, first, end);
  for (Heap i = first_distant_; i < rare_.count(); ++i) {
    const Heap distance = rare_.heaps[i] + rules_.leave_two.front();
    // The blocks before the start matter only as far as a later digit shifts their marks past it.
    const Heap oldest = std::max<Heap>(start_ - digit_spread_ - distance, 1);
    const Heap source = block_start(block) - distance;
    if (source >= oldest && beyond_candidates(history.far({source, source + kPlaneHeaps}), rare_.values[i])) continue;
    std::uint8_t indices[kPlaneHeaps];
    index_block(dense_, history, oldest, block_start(block), distance, rare_.values[i], indices);
    mark_indices(indices, kPlaneHeaps, into, first, end);
  }
}

// A late rare heap often has a high bit that no candidate has. If none of the heaps that it is paired with has that
// bit either, every one of these options has it, and so marks no candidate.
bool PlaneProposer::beyond_candidates(const ShortValue* sources, ShortValue rare_value) const {
  const Value top_bit = std::bit_floor(rare_value);
  return dense_.of(top_bit) >= 8U * plan_.planes && largest_of(sources, kPlaneHeaps) < top_bit;
}

void PlaneProposer::gather_marks(PlaneRows planes, std::int64_t block) {
  const PlaneRows shared = far_marks(block);
  mark_block(middle_terms_, planes, shared, 0, plan_.planes);
  for (const Heap removed : rules_.leave_two) {
    merge_marks(shared, kPlaneHeaps, marks() + (removed - rules_.leave_two.front()));
  }
}

void PlaneProposer::carry_marks() {
  for (int plane = 0; plane < plan_.planes && digit_spread_ > 0; ++plane) {
    std::memmove(marks()[plane], marks()[plane] + kPlaneHeaps, digit_spread_);
  }
  clear_block(marks() + digit_spread_);
}

// Marks the options that the outlier gives the remaining heaps of the current block. Returns whether a heap before
// `step_end` got a mark.
bool PlaneProposer::mark_from_outlier(Outlier& outlier, Heap step_end) {
  const Value candidates = 8 * plan_.planes;
  const Value index = outlier.index;
  const Heap offset = outlier.heap - proposed_end();
  const Term* const first = outlier_terms_.data() + outlier.next_term;
  const Term* const end = outlier_terms_.data() + outlier_terms_.size();

  std::uint8_t* const rows = marks_.data();
  const MarkPlace* const places = places_.data();
  const Term* term = first;
  for (; term != end && offset + term->distance < kPlaneHeaps; ++term) {
    const MarkPlace place = places[std::min(index ^ term->index, candidates)];
    rows[place.row_start + offset + term->distance] |= place.bit;
  }
  outlier.next_term = term - outlier_terms_.data();
  for (const Term* near = first; near != term && outlier.heap + near->distance < step_end; ++near) {
    if ((index ^ near->index) < candidates) return true;
  }
  return false;
}

void PlaneProposer::propose_block(HistoryView history) {
  gather_marks(window_.at(blocks_done_), blocks_done_);
  const Heap end = proposed_end() + kPlaneHeaps;
  const auto is_spent = [&](const Outlier& outlier) { return outlier.next_term == outlier_terms_.size(); };
  for (Outlier& outlier : outliers_) {
    if (!is_spent(outlier) && outlier.heap + outlier_terms_[outlier.next_term].distance < end) {
      mark_from_outlier(outlier, 0);
    }
  }
  // An outlier is spent once all its terms are marked, and the oldest are spent first.
  outliers_.erase(outliers_.begin(), std::ranges::find_if_not(outliers_, is_spent));

  const PlaneRows planes = window_.at(blocks_done_);
  if (!propose_by_nibbles(history, planes)) propose_by_steps(history, planes);
  carry_marks();
  window_.finish(blocks_done_++);
}

// A block with an outlier cannot be done by nibbles. Outliers come in bursts, so it is not tried while one is recent.
bool PlaneProposer::propose_by_nibbles(HistoryView history, PlaneRows planes) {
  if (!nibbles_ || !outliers_.empty()) return false;
  if (nibbles_block_ != blocks_done_) {
    const std::span<std::uint8_t> earlier = nibbles_->earlier();
    for (Heap back = std::ssize(earlier); back > 0; back -= kPlaneHeaps) {
      std::uint8_t indices[kPlaneHeaps];
      index_block(dense_, history, history.oldest_recent(), proposed_end() - back, 0, 0, indices);
      std::ranges::replace_copy_if(
          indices, earlier.end() - back, [](std::uint8_t index) { return index >= NibbleBlock::kLanes; }, kNoIndex);
    }
  }
  const std::span<const std::uint8_t> indices = nibbles_->propose(marks());
  if (indices.empty()) return false;
  nibbles_block_ = blocks_done_ + 1;
  values_of_bytes(dense_, indices.data(), proposed_end(), {history.at(proposed_end()), kPlaneHeaps});
  write_planes(indices.data(), kPlaneHeaps, planes);
  return true;
}

void PlaneProposer::propose_by_steps(HistoryView history, PlaneRows planes) {
  // The near terms read the step that is being proposed, and must find it empty.
  clear_block(planes);
  for (Heap offset = 0; offset < kPlaneHeaps; offset += kStepHeaps) {
    mark_step(near_terms_, planes + offset, marks() + offset);
    propose_step_at(history, offset, planes + offset);
  }
}

void PlaneProposer::propose_step_at(const HistoryView& history, Heap offset, PlaneRows planes) {
  const Heap first = proposed_end() + offset;
  alignas(kLineBytes) std::uint8_t indices[kStepHeaps];
  const std::uint64_t open = propose_step(near_tables_, marks() + offset, indices);
  values_of_bytes(dense_, indices, first, {history.at(first), kStepHeaps});
  if (open != 0) settle_outliers(history, offset, open, indices);
  write_planes(indices, kStepHeaps, planes);
}

// Outliers take the scalar method, in order. If one marks a heap of this step, the step is proposed again.
void PlaneProposer::settle_outliers(HistoryView history, Heap offset, std::uint64_t open, std::uint8_t* indices) {
  const Heap first = proposed_end() + offset;
  const std::size_t first_new = outliers_.size();
  while (open != 0) {
    const int position = std::countr_zero(open);
    const Heap heap = first + position;
    scalar_.write_proposal(history, heap, bound_);
    outliers_.push_back({heap, dense_.of(history[heap]), 0});
    if (mark_from_outlier(outliers_.back(), first + kStepHeaps)) {
      open = propose_step(near_tables_, marks() + offset, indices);
      values_of_bytes(dense_, indices, first, {history.at(first), kStepHeaps});
      for (const Outlier& outlier : std::span(outliers_).subspan(first_new)) {
        history[outlier.heap] = static_cast<ShortValue>(dense_.common_value(outlier.heap, outlier.index));
      }
    }
    open &= ~std::uint64_t{1} << position;
  }
}

}  // namespace grundy
