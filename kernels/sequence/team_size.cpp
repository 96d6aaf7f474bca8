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
  const double serial = std::max({proving.serial, at_rare_heaps / 4, proving.heap / kMaxThreads});
  return static_cast<int>(std::ceil((proving.heap + cost::kSinks) / serial)) + 1;
}

// Every rank marks the terms within a round for itself, after the exchange.
double shared_slots(const OctalRules& rules, const RareList& rare, const Cost& proving, Heap between_rare_heaps,
                    const Share& share) {
  constexpr int kExchangesInBatch = 5;
  const Heap round = SlotProposer::blocks_ahead(share) * kSlotHeaps;
  const Heap terms = rare.count_below(round) * std::ssize(rules.leave_two);
  const double near = terms * cost::slot_term(2 * cost::kSlotsPerTerm, slot_lanes());
  const double heap =
      proving.heap / share.members + std::max(near / share.threads, proving.serial) + cost::kExchange / round;
  const double rare_heap = proving.rare_heap + kExchangesInBatch * cost::kExchange + 2 * round * heap;
  return Cost{heap, rare_heap}.each(between_rare_heaps);
}

bool scan_suits(Heap first, double heap_cycles, const Share& share) {
  constexpr int kExchangesInBlock = 10;
  const Heap group = BlockScanner::block_heaps(first, share.members) / share.members;
  return BlockScanner::most_members(first) >= share.members &&
         heap_cycles * group > 2 * kExchangesInBlock * cost::kExchange;
}

}  // namespace grundy
