#include "kernels/sequence/team_size.h"

#include <cmath>

#include "kernels/mex/cost_model.h"
#include "kernels/mex/propose/slot_proposer.h"
#include "kernels/mex/scan/block_scanner.h"
#include "kernels/sequence/settings.h"

namespace grundy {

// The serial work at a rare heap overlaps with no other, so the gain from threads ends less sharply.
int useful_threads(const Cost& proving, Heap between_rare_heaps) {
  const double at_rare_heaps = proving.each(between_rare_heaps) - proving.heap;
  const double serial = std::max({proving.serial, at_rare_heaps / 4, 1.0});
  return static_cast<int>(std::min<double>(std::ceil((proving.heap + cost::kSinks) / serial) + 1, kMaxThreads));
}

bool refit_threads(int& threads, const Cost& proving, const Shape& shape) {
  const int useful = std::min(useful_threads(proving, shape.gap), shape.threads);
  if (4 * useful <= 5 * threads && 3 * useful >= 2 * threads) return false;
  threads = useful;
  return true;
}

// Every rank marks the terms within a round for itself, after the exchange.
double shared_slots(const RareList& rare, const Cost& proving, Heap between_rare_heaps, const Share& share) {
  constexpr int kExchangesInBatch = 5;
  const Heap round = SlotProposer::blocks_ahead(share) * kSlotHeaps;
  const double near = cost::kLateTerm * proving.heap * rare.count_below(round) / (rare.count() + 1.0);
  const double heap =
      proving.heap / share.members + std::max(near / share.threads, proving.serial) + cost::kExchange / round;
  const double rare_heap = proving.rare_heap + kExchangesInBatch * cost::kExchange + 2 * round * heap;
  return Cost{heap, rare_heap}.each(between_rare_heaps);
}

bool scan_suits(Heap first, double heap_cycles, const Share& share) {
  constexpr double kLeastExchangesInBlock = 10;
  constexpr double kMostHeapsPerExchange = 250;
  const double heaps_per_exchange =
      std::min(BlockScanner::block_heaps(first, share.members) / kLeastExchangesInBlock, kMostHeapsPerExchange);
  const double shared =
      heap_cycles / BlockScanner::busy_members(first, share.members) + cost::kExchange / heaps_per_exchange;
  return shared * cost::kSharingMargin < heap_cycles / BlockScanner::busy_members(first, share.threads);
}

}  // namespace grundy
