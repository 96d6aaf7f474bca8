#include "kernels/period/window_proof.h"

#include <algorithm>
#include <vector>

#include "grundy/errors.h"
#include "kernels/period/repeats.h"

namespace grundy {
namespace {

// With multiplicity, ascending.
std::vector<Heap> prime_factors(Heap number) {
  std::vector<Heap> primes;
  for (Heap prime = 2; prime <= number / prime; ++prime) {
    for (; number % prime == 0; number /= prime) primes.push_back(prime);
  }
  if (number > 1) primes.push_back(number);
  return primes;
}

// Narrows `heaps`, at whose end the deciding values recur a period later, to a short range at whose end they first do.
// Once they recur, they do for ever. A pass may recompute all that it spans, so each one tests many heaps.
Range narrow(ValueSource& values, Range heaps, Heap period, Heap deciding) {
  constexpr Heap kMostParts = 32;
  while (heaps.size() > std::max(kLongestRead / 2, 2 * deciding)) {
    const Heap parts = std::min(kMostParts, heaps.size() / deciding);
    const Heap step = heaps.size() / parts;
    std::vector<Range> windows;
    for (Heap part = 1; part < parts; ++part) {
      const Heap end = heaps.first + part * step;
      windows.push_back({end - deciding, end});
      windows.push_back({end - deciding + period, end + period});
    }
    const std::vector<std::uint32_t> signatures = signatures_of(values, windows);
    Heap part = parts - 1;
    while (part > 0 && signatures[2 * part - 2] == signatures[2 * part - 1]) --part;
    const Heap first = heaps.first + part * step;
    heaps = {first, part == parts - 1 ? heaps.end : first + step};
  }
  return heaps;
}

Heap exact_preperiod(ValueSource& values, const SequenceState& state, Heap period, Heap deciding) {
  Heap end = state.size - period;
  if (!state.whole()) end = narrow(values, {2 * deciding + 1, end}, period, deciding).end;
  // Signatures only guided the way here. This comparison is of the values.
  const Heap matched = match_length(values, end + period, period, end, kLongestRead);
  if (matched < deciding) throw Error("two windows with equal signatures differ; run further to prove the period");
  return end - matched;
}

}  // namespace

Heap deciding_length(const SparseSpace& space, Heap reach) { return reach + std::max<Heap>(space.last_rare, 1); }

Heap window_length(const SparseSpace& space, Heap reach) {
  return std::max(deciding_length(space, reach), reach + space.deepest_witness);
}

bool window_theorem_applies(const SequenceState& state, Heap reach, Heap shift) {
  const Heap start = state.size - shift;
  return state.space && start >= state.space->since && start > 2 * window_length(*state.space, reach);
}

std::optional<Certificate> prove_by_window(ValueSource& values, const SequenceState& state, Heap reach, Heap shift) {
  if (!state.space) return std::nullopt;
  const SparseSpace& space = *state.space;
  const Heap length = window_length(space, reach);
  const auto recurs = [&](Heap by) { return match_length(values, state.size, by, length, kLongestRead) == length; };
  if (!recurs(shift)) return std::nullopt;

  // The hypotheses hold for every shorter shift too, and the smallest period divides this one.
  Heap period = shift;
  Heap refuted = 0;
  for (const Heap prime : prime_factors(shift)) {
    if (prime != refuted && recurs(period / prime)) {
      period /= prime;
    } else {
      refuted = prime;
    }
  }
  if (space.mask.phase && period % 2 != 0) return std::nullopt;

  const Range later{state.size - length, state.size};
  const std::uint32_t signature = signature_of(values, later);
  Certificate proof;
  proof.theorem = Theorem::kWindow;
  proof.period = period;
  proof.preperiod = exact_preperiod(values, state, period, deciding_length(space, reach));
  proof.earlier = {{later.first - period, later.end - period}, signature};
  proof.later = {later, signature};
  proof.window = WindowTerms{space.mask.bits, space.mask.phase, length};
  return proof;
}

}  // namespace grundy
