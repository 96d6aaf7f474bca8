#include "kernels/mex/witness/stencil_sieve.h"

namespace grundy {

void StencilSieve::sift(HistoryView history, Range section, Leftovers& leftovers) const {
  thread_local OpenRows rows;
  for (Heap tile = section.first; tile < section.end; tile += units().tile) {
    const Heap end = std::min(tile + units().tile, section.end);
    for (Heap first = tile; first < end; first += kStencilHeaps) {
      rows.open(dense_, history, {first, std::min(first + kStencilHeaps, end)});
      pool_.stamp_while_it_pays(rows);
      for (Value index = 0; index < rows.rows().size(); ++index) {
        Heap word_first = first;
        for (std::uint64_t bits : rows.rows()[index].heaps) {
          for (; bits != 0; bits &= bits - 1) {
            const Heap heap = word_first + std::countr_zero(bits);
            leftovers.add(heap, dense_.rare_value(heap, index));
            ++leftovers.found.searches;
          }
          word_first += 64;
        }
      }
    }
    if (!leftovers.settle(end)) return;
  }
}

}  // namespace grundy
