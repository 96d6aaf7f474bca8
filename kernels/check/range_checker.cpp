#include "kernels/check/range_checker.h"

#include <algorithm>
#include <atomic>
#include <string>
#include <thread>

#include <fmt/format.h>

#include "kernels/support/crew.h"

namespace grundy {
namespace {

constexpr Heap kSeam = 4096;

std::uint32_t checksum_of(ValueSource& values, Range heaps) {
  std::uint32_t sum = 0;
  read_in_pieces(
      values, heaps, [&](Heap /*first*/, auto piece) { sum = checksum(sum, piece); }, kSeam);
  return sum;
}

// False if it was there already.
bool add_once(std::vector<RarePart>& parts, RarePart part) {
  const auto place = std::ranges::lower_bound(parts, part.heap, {}, &RarePart::heap);
  if (place != parts.end() && place->heap == part.heap) return false;
  parts.insert(place, part);
  return true;
}

// False after an error, which comes again with the range that it belongs to.
bool read_ahead(HeldHeaps& held, Heap end) {
  try {
    held.extend(end);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

RangeChecker::RangeChecker(const Game& game, ValueSource& values, Heap end, const Outline& outline, Options options)
    : game_(game),
      octal_(as_octal(game)),
      values_(values),
      options_(std::move(options)),
      depth_(std::max(outline.depth, options_.least_depth)),
      held_(values, options_.stop) {
  if (!options_.open) {
    const auto read = [&values](Heap first, std::span<Value> into) { values.read(first, into); };
    options_.open = [read] { return std::make_unique<SourceOf<decltype(read)>>(read); };
  }
  for (const ParityCounts& count : outline.counts) counted_ += static_cast<Heap>(count[0] + count[1]);
  const bool splits = octal_ && !octal_->leave_two.empty() && outline.counts.size() <= kNoHeap;
  if (const auto& claim = options_.hypotheses) {
    demand(splits && claim->classes.suit(*octal_), "its theorem and phase do not suit this game");
    classes_ = claim->classes;
    depth_ = std::max(depth_, claim->depth);
  } else if (splits && counted_ > 0) {
    const Classes best = options_.classes && options_.classes->suit(*octal_) ? *options_.classes
                                                                             : choose_classes(*octal_, outline.counts);
    if (static_cast<Heap>(count_rare(best, outline.counts)) <= counted_ / options_.rare_share) classes_ = best;
  }
  if (classes_) find_rare_heaps(outline, std::min(end, counted_));
}

bool RangeChecker::assume(const std::optional<WindowHypotheses>& claim) {
  options_.hypotheses.reset();
  if (claim && claim->classes == classes_ && claim->depth < prefix_length() && plain_.empty())
    options_.hypotheses = claim;
  return options_.hypotheses.has_value();
}

void RangeChecker::find_rare_heaps(const Outline& outline, Heap end) {
  const Classes classes = classes_.value_or(Classes{});
  const std::uint64_t count = count_rare(classes, outline.counts);
  const std::size_t unlisted = classes.is_rare(0, 0) ? 1 : 0;  // heap 0, which is never a part
  for (const Heap heap : outline.late_rare) note_rare_heaps(overlap({heap, heap + 1}, {1, counted_}));
  for (Heap first = 0; first < end && rare_.size() + unlisted < count; first += kSeam) {
    note_rare_heaps(overlap({first, first + kSeam}, {1, end}));
    depth_ = std::max(depth_, first + kSeam);
  }
  listed_ = counted_;
}

// Lists the rare heaps among these, from the source.
void RangeChecker::note_rare_heaps(Range heaps) {
  const Classes classes = classes_.value_or(Classes{});
  read_in_pieces(values_, heaps, [&](Heap first, std::span<const Value> values) {
    if (options_.stop && options_.stop()) throw Interrupted();
    for (Heap heap = first; const Value value : values) {
      if (classes.is_rare(heap, value)) add_once(rare_, {heap, static_cast<Short>(value % kNoHeap)});
      ++heap;
    }
  });
}

// Adds those of these heaps that are rare. Returns the first that must not be, by the outline or the hypotheses.
std::optional<Heap> RangeChecker::list_rare_heaps(Range heaps) {
  const Classes classes = classes_.value_or(Classes{});
  note_rare_heaps({listed_, heaps.first});
  for (Heap first = std::max<Heap>(heaps.first, 1); first < heaps.end; first += kSeam) {
    const std::span values(held_.at(first), std::min(kSeam, heaps.end - first));
    if (count_rare_heaps(classes, first, values) == 0) continue;
    for (Heap heap = first; heap < first + std::ssize(values); ++heap) {
      if (!classes.is_rare(heap, *held_.at(heap))) continue;
      if (options_.hypotheses && options_.hypotheses->concerned().contains(heap)) return heap;
      if (add_once(rare_, {heap, *held_.at(heap)}) && heap < counted_) return heap;
    }
  }
  listed_ = std::max(listed_, heaps.end);
  return std::nullopt;
}

Heap RangeChecker::prefix_length() const {
  if (!classes_) return octal_ && octal_->leave_two.empty() ? 0 : kMaxHeap;
  const Heap needed = options_.hypotheses ? options_.hypotheses->depth : 0;
  const Heap fitting = options_.memory_bytes == 0 ? kMaxHeap : options_.memory_bytes / sizeof(Short) / 3;
  return std::max(needed, std::min(depth_, fitting)) + 1;
}

// The window reaches the last rare heap if the memory allows, since otherwise the other parts are read a second time.
Heap RangeChecker::window_length() const {
  if (!octal_ || prefix_length() == kMaxHeap) return kMaxHeap;
  const Heap reach = rare_.empty() ? 0 : rare_.back().heap;
  const bool fits = options_.memory_bytes == 0 || 3 * reach * sizeof(Short) <= options_.memory_bytes;
  return std::max({kSeam, prefix_length(), fits ? reach : 0}) + octal_->last_digit;
}

CheckedRange RangeChecker::check(Range heaps, const Meanwhile& meanwhile) {
  CheckedRange checked{heaps};
  Meanwhile more = meanwhile;
  more.on_any_thread = [&] {
    const auto seam = [&](Heap end) { return checksum_of(held(), {std::max<Heap>(end - kSeam, 0), end}); };
    checked = {heaps, checksum_of(held(), heaps), seam(heaps.first), seam(heaps.end)};
    if (meanwhile.on_any_thread) meanwhile.on_any_thread();
  };
  if (octal_ && plain_.empty()) {
    const Range window{std::max<Heap>(heaps.first - window_length(), 0), heaps.end};
    held_.hold(std::min(prefix_length(), heaps.end), window, meanwhile.read_to);
  }
  const Heap too_large = octal_ ? held_.first_too_large() : -1;
  if (too_large >= heaps.end) {
    // The sweeps load a little past the range, so that part must not be written while they run.
    const bool has_margin = read_ahead(held_, std::min(heaps.end + kOverread, meanwhile.read_to));
    more.on_caller = [&] {
      if (meanwhile.on_caller) meanwhile.on_caller();
      if (has_margin) read_ahead(held_, meanwhile.read_to);
    };
    check_by_sweeps(heaps, more);
    return checked;
  }
  if (heaps.contains(too_large)) {
    // Most likely it is one wrong heap, for which it would be a waste to hold every value.
    check_by_sweeps({heaps.first, too_large}, {});
    decide({too_large, true});
  }
  check_plainly({std::max(heaps.first, too_large), heaps.end}, more);
  return checked;
}

void RangeChecker::check_by_sweeps(Range heaps, const Meanwhile& meanwhile) {
  const OctalRules& rules = octal_.value();
  const std::optional<Heap> unexpected = classes_ ? list_rare_heaps(heaps) : std::nullopt;
  heaps.end = unexpected.value_or(heaps.end);
  const Heap smallest = rules.leave_two.empty() ? 1 : 4 * (rules.leave_two.back() + rules.smallest_split);
  for (; heaps.first < std::min(smallest, heaps.end); ++heaps.first) decide({heaps.first, true});

  // A stretch lies within the period of a window proof, or outside it.
  const Range period = options_.hypotheses ? options_.hypotheses->period : Range{};
  if (heaps.size() == 0) share(0, {}, meanwhile);
  for (Heap first = heaps.first, end = 0; first < heaps.end; first = end) {
    end = rules.leave_two.empty() ? heaps.end : std::min(heaps.end, first + first / 2);
    for (const Heap edge : {period.first, period.end}) end = first < edge ? std::min(end, edge) : end;
    check_stretch({first, end}, end == heaps.end ? meanwhile : Meanwhile{});
  }
  if (!unexpected) return;
  decide({*unexpected, true});
  const bool denied = options_.hypotheses && options_.hypotheses->concerned().contains(*unexpected);
  throw Refuted(denied ? fmt::format("the window's hypotheses fail: heap {} is rare", *unexpected)
                       : fmt::format("heap {} is a rare heap that the run's histogram does not count", *unexpected),
                unexpected);
}

void RangeChecker::check_stretch(Range heaps, const Meanwhile& meanwhile) {
  const OctalRules& rules = octal_.value();
  Heap depth =
      held_.whole() ? kMaxHeap : std::min(held_.prefix_end() - 1, heaps.first - held_.oldest() - rules.last_digit);
  if (const auto& claim = options_.hypotheses; claim && claim->period.contains(heaps.first))
    depth = std::min(depth, claim->depth);
  const std::span rare = parts_among(rare_, {0, heaps.end});
  Short largest = held_.largest();
  for (const RarePart& part : rare) largest = std::max(largest, part.value);

  const Scene scene{rules, classes_, rare, held_, heaps, largest, depth};
  if (options_.guide) options_.guide->advise(scene, hints_);
  const StretchCheck check(scene, hints_, options_.guide.get(), far_, options_.open);
  std::vector<std::vector<Doubt>> doubts(check.tasks());
  share(
      check.tasks(), [&](Heap task, const StopTest& /*stop*/) { doubts[task] = check.run(task); }, meanwhile);
  if (options_.guide) options_.guide->note_searches(heaps.size(), check.searches());
  for (std::vector<Doubt>& some : doubts) {
    // Of a heap's doubts, the last is the gravest.
    std::ranges::sort(some);
    for (auto doubt = some.begin(); doubt != some.end(); ++doubt) {
      if (doubt + 1 == some.end() || doubt[1].heap != doubt->heap) decide(*doubt);
    }
  }
}

void RangeChecker::check_plainly(Range heaps, const Meanwhile& meanwhile) {
  if (options_.hypotheses) throw Refuted("the certificate is wrong: no window proof covers values so large");
  read_in_pieces(values_, {std::ssize(plain_), heaps.end}, [&](Heap /*first*/, std::span<const Value> values) {
    if (options_.stop && options_.stop()) throw Interrupted();
    plain_.insert(plain_.end(), values.begin(), values.end());
  });
  std::vector<std::uint8_t> passed(heaps.size());
  share(
      heaps.size(),
      [&](Heap place, const StopTest& stop) {
        const Value stated = plain_[heaps.first + place];
        passed[place] = value_of(heaps.first + place, plain_source_, stated, stop) == stated ? 1 : 0;
      },
      meanwhile);
  const auto failed = std::ranges::find(passed, 0);
  if (failed != passed.end()) decide({heaps.first + (failed - passed.begin()), true});
}

void RangeChecker::share(Heap tasks, const std::function<void(Heap, const StopTest&)>& run,
                         const Meanwhile& meanwhile) const {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> halted = false;
  std::atomic<bool> failed = false;
  const StopTest stop = [&] {
    if (std::this_thread::get_id() == caller && options_.stop && options_.stop()) halted = true;
    return halted || failed;
  };
  std::atomic<Heap> left = tasks + 1;
  const auto or_halt = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      // What the others throw once they are halted is not the cause.
      if (!failed.exchange(true)) throw;
    }
  };
  JobQueue jobs;
  jobs.offer(tasks + 1, [&](std::int64_t job) {
    or_halt([&] {
      if (stop()) throw Interrupted();
      if (job > 0) run(job - 1, stop);
      if (job == 0 && meanwhile.on_any_thread) meanwhile.on_any_thread();
    });
    --left;
  });
  const auto lead = [&](Crew& /*crew*/) {
    if (meanwhile.on_caller) or_halt(meanwhile.on_caller);
    // It goes on polling while it waits, since one task may take hours.
    for (Backoff backoff; left > 0 && !stop();) {
      if (!jobs.run_one()) backoff.wait();
    }
  };
  Crew::lead(options_.threads, lead, [&] { return jobs.run_one(); });
  jobs.finish();
}

// The heap's value by the definition, or stated + 1 if it is larger than that.
Value RangeChecker::value_of(Heap heap, ValueSource& values, Value stated, const StopTest& stop) const {
  // A wrong value may be far larger than any option.
  for (std::uint64_t cap = kNoHeap;; cap *= 16) {
    const auto enough = static_cast<Value>(std::min<std::uint64_t>({cap, stated + std::uint64_t{1}, ~Value{0}}));
    const Value right = octal_ ? value_by_all_splits(*octal_, values, heap, enough, stop)
                               : value_by_all_moves(game_.rules(), std::span(plain_).first(heap), enough, stop);
    if (right < enough || cap > stated) return right;
  }
}

// Throws Refuted if the heap is wrong, or has a witness that is deeper than the hypotheses allow.
void RangeChecker::decide(Doubt doubt) {
  const Heap heap = doubt.heap;
  const bool is_short = plain_.empty() && heap < held_.first_too_large();
  ValueSource& values = !plain_.empty() || (is_short && held_.whole()) ? held() : values_;
  const Value stated = value_at(values, heap);
  if (!is_short || held_.whole() ||
      !options_.deep.passes(octal_.value(), values, doubt, options_.threads, options_.stop)) {
    // If its own value is no option, the search can end once every smaller one is.
    const Value right = value_of(heap, values, doubt.own_value ? stated : stated - 1, options_.stop);
    if (right != stated) throw wrong_value(heap, stated, right);
  }
  if (!options_.hypotheses || !options_.hypotheses->period.contains(heap)) return;
  OptionSet options(stated);
  std::vector<Value> room;
  add_moves(octal_.value(), values, heap, {0, std::min(options_.hypotheses->depth, heap / 2) + 1}, options, room,
            options_.stop);
  if (options.full()) return;
  throw Refuted(fmt::format("the window's hypotheses fail: heap {} has no witness within it", heap), heap);
}

}  // namespace grundy
