#include "workflow/publish/run_comparison.h"

#include <algorithm>
#include <numeric>

#include "kernels/rules/numbers.h"
#include "kernels/support/messages.h"
#include "workflow/publish/other_readings.h"
#include "workflow/store/json_fields.h"

namespace grundy {
namespace {

using Signatures = std::map<Heap, std::uint32_t>;  // by the end of their heaps

constexpr Heap kComparedAtOnce = Heap{1} << 18;
constexpr std::size_t kMostSummaryBytes = std::size_t{1} << 28;

// Of the heaps between two ends that it has.
std::uint32_t signature_between(const Signatures& known, Range heaps) {
  return known.at(heaps.end) ^ join_signatures(known.at(heaps.first), 0, heaps.size());
}

std::uint32_t extended_by(RunReader& run, std::uint32_t signature, Range heaps) {
  read_in_pieces(run, heaps, [&](Heap /*first*/, auto values) { signature = extend_signature(signature, values); });
  return signature;
}

// Runs that agree from `from` up to this heap agree on all later ones. By the theorem of Fine and Wilf, sequences with
// the periods p and q are equal once p + q - gcd(p, q) terms in a row are. With a saltus that holds for
// their differences, which takes one term more. A run's own heaps are all compared, since
// readers get those as they are stored.
Heap deciding_end(const RunSummary& run, const RunSummary& other, Heap from, Heap shift) {
  if (!run.proof || !other.proof) return kMaxHeap + 1;
  const Heap p = run.proof->period;
  const Heap q = other.proof->period;
  return std::max({from, run.last_heap(), other.last_heap() + shift}) + (p + q - std::gcd(p, q)) + 1;
}

// Both runs must know the heaps.
class RunComparer {
 public:
  RunComparer(RunReader& run, RunReader& other, Range heaps, Heap shift)
      : run_(run),
        other_(other),
        shift_(shift),
        heaps_(heaps),
        result_{heaps.size(), heaps.first, heaps.end - 1, 0, std::nullopt} {
    heaps_.end = std::min(heaps.end, deciding_end(run.summary(), other.summary(), heaps.first, shift));
  }

  Comparison compare() {
    // The signatures that both have cut the heaps into stretches.
    Heap first = heaps_.first;
    for (const auto& [end, signature] : ours_) {
      if (shift_ != 0 || end < first || end > heaps_.end || !theirs_.contains(end) || !result_.equal()) continue;
      const Range stretch{std::exchange(first, end), end};
      ours_.contains(stretch.first) && theirs_.contains(stretch.first) ? by_signature(stretch) : by_values(stretch);
    }
    by_values({first, heaps_.end});
    return result_;
  }

 private:
  void by_values(Range heaps) {
    std::vector<Value> ours;
    std::vector<Value> theirs;
    for (Heap first = heaps.first; first < heaps.end && result_.equal(); first += kComparedAtOnce) {
      run_.settings().report({"compare", true}, first - heaps_.first, heaps_.size());
      ours.resize(std::min(kComparedAtOnce, heaps.end - first));
      theirs.resize(ours.size());
      run_.read(first, ours);
      other_.read(first - shift_, theirs);
      const auto [mine, its] = std::ranges::mismatch(ours, theirs);
      if (mine != ours.end()) result_.difference = {first + (mine - ours.begin()), *mine, *its, 0};
      read_signature_ = extend_signature(read_signature_, ours);
    }
  }

  void by_signature(Range heaps) {
    const std::uint32_t ours = signature_between(ours_, heaps);
    if (ours == signature_between(theirs_, heaps)) {
      const Ranges stored = intersection(stored_, {heaps});
      for (const Range& part : stored) by_values(part);
      result_.by_signature += heaps.size() - total_size(stored);
      return;
    }
    read_signature_ = 0;
    by_values(heaps);
    if (result_.difference) return;
    // One run went wrong among these heaps, and has not kept its wrong values.
    result_.differing = heaps;
    result_.run_recomputes = read_signature_ == ours;
  }

  RunReader& run_;
  RunReader& other_;
  const Heap shift_;
  const Signatures ours_ = run_.statistics().known_signatures();
  const Signatures theirs_ = other_.statistics().known_signatures();
  const Ranges stored_ = intersection(run_.stored(), other_.stored());
  Range heaps_;
  Comparison result_;
  std::uint32_t read_signature_ = 0;
};

Signatures signatures_in(TextInput& input) try {
  std::string text;
  for (std::string_view more; !(more = input.ahead()).empty(); input.skip(more.size())) {
    if (text.append(more).size() > kMostSummaryBytes) throw Error("it has more than 256 MB");
  }
  const Json summary = parse_json(text);
  const Json& powers = field_at(summary, "signatures");
  const Heap last_heap = integer_at(summary, "last_heap");
  if (!powers.is_object()) throw Error("its signatures are no object");
  Signatures signatures;
  for (const auto& power : powers.items()) {
    const Heap heap = parse_count(power.key(), "the heap of a signature");
    if (heap > last_heap) throw Error("it has a signature past its last heap");
    signatures[heap + 1] = signature_at(powers, power.key().c_str());
  }
  const std::uint32_t whole = signature_at(summary, "signature");
  if (signatures.try_emplace(last_heap + 1, whole).first->second != whole) {
    throw Error("it has two signatures for its last heap");
  }
  return signatures;
} catch (const Error& error) {
  throw InputError(input.name() + " is not a summary as info --json prints it: " + error.what());
}

}  // namespace

bool is_at_hand(const RunReader& run, Heap heap) {
  return heap > run.last_heap() || std::ranges::any_of(run.stored(), [&](Range heaps) { return heaps.contains(heap); });
}

Comparison compare_runs(RunReader& run, RunReader& other, Bounds bounds, std::optional<Heap> given_shift) {
  const Heap shift = given_shift.value_or(0);
  const Heap from = std::max(bounds.from.value_or(0), shift);
  const Heap other_last = other.last_heap() + shift;
  const Heap computed = std::max({run.last_heap(), other_last, from});
  const Heap last =
      bounds.to.value_or(std::max(from, std::min({computed, run.last_known(), other.last_known() + shift})));
  if (last < from)
    throw InputError("the other run starts at heap " + with_commas(from) + ", past " + setting_text("to"));
  run.require(last);
  other.require(last - shift);

  Comparison result = RunComparer(run, other, {from, last + 1}, shift).compare();
  if (!bounds.to) result.unchecked = std::max<Heap>(0, other_last - last);
  if (!bounds.from) result.before_start = std::max<Heap>(0, -shift);
  if (!result.difference || given_shift || !is_at_hand(run, from) || !is_at_hand(other, from)) return result;
  const Range start{from, std::min<Heap>(last + 1, from + kEntriesThatShowAReading)};
  result.fitting_shift = fitting_shift([&](Heap tried) {
    return RunComparer(run, other, overlap(start, {tried, other.last_known() + tried + 1}), tried).compare();
  });
  return result;
}

bool starts_as_summary(std::string_view text) {
  return trimmed(text).starts_with('{') && text.find(R"("signatures")") != std::string_view::npos;
}

Comparison compare_summary(RunReader& run, TextInput& input, std::optional<Heap> to) {
  const Signatures theirs = signatures_in(input);
  const Signatures ours = run.statistics().known_signatures();
  Comparison result{0, 0, -1, 0, std::nullopt};
  for (const auto& [end, signature] : theirs) {
    if (end > std::min(run.last_heap(), to.value_or(kMaxHeap)) + 1) break;
    // Only their last signature can lie between two of ours.
    const auto [known_end, known] = *std::prev(ours.upper_bound(end));
    if (!result.differing && extended_by(run, known, {known_end, end}) != signature)
      result.differing = {result.shared, end};
    result.shared = result.by_signature = end;
    result.last_heap = end - 1;
  }
  result.unchecked = std::min(theirs.rbegin()->first, to.value_or(kMaxHeap) + 1) - result.shared;
  return result;
}

}  // namespace grundy
