#include "kernels/mex/propose/near_step.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mex/propose/near_step.cpp"
#include <hwy/foreach_target.h>

#include "kernels/support/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace grundy::HWY_NAMESPACE {

constexpr int kGroup = NearTables::kGroup;

// Gathers each heap's bytes, from the rows that start at `plane`, into a word: its set of marked candidates.
template <class Word>
HWY_INLINE void transpose(PlaneRows marks, int plane, Word* sets) {
  const ByteTag tag;
  if constexpr (sizeof(Word) == 8) {
    const hn::CappedTag<std::uint32_t, 16> half_tag;
    alignas(kLineBytes) std::uint32_t halves[2][kStepHeaps];
    transpose(marks, plane, halves[0]);
    transpose(marks, plane + 4, halves[1]);
    for (std::size_t heap = 0; heap < kStepHeaps; heap += hn::Lanes(half_tag)) {
      hn::StoreInterleaved2(hn::Load(half_tag, halves[0] + heap), hn::Load(half_tag, halves[1] + heap), half_tag,
                            reinterpret_cast<std::uint32_t*>(sets + heap));
    }
  } else {
    for (Heap heap = 0; heap < kStepHeaps; heap += kByteLanes) {
      const Bytes first = hn::Load(tag, marks[plane] + heap);
      const Bytes second = hn::Load(tag, marks[plane + 1] + heap);
      auto* const bytes = reinterpret_cast<std::uint8_t*>(sets + heap);
      if constexpr (sizeof(Word) == 2) {
        hn::StoreInterleaved2(first, second, tag, bytes);
      } else {
        hn::StoreInterleaved4(first, second, hn::Load(tag, marks[plane + 2] + heap),
                              hn::Load(tag, marks[plane + 3] + heap), tag, bytes);
      }
    }
  }
}

HWY_INLINE std::size_t first_clear_bit(std::uint64_t word) { return std::countr_zero(~word); }

// No term is nearer than kNearest, so a heap need not wait for the kNearest - 1 heaps just before it.
template <class Word, int kNearest>
HWY_NOINLINE void step_one_word(const NearTables& tables, PlaneRows marks, std::uint8_t* HWY_RESTRICT indices) {
  const hn::CappedTag<Word, kGroup> tag;
  const auto* const rows = reinterpret_cast<const Word*>(tables.rows.data());
  alignas(kLineBytes) Word sets[kStepHeaps];
  transpose(marks, 0, sets);

#pragma GCC unroll 8
  for (int first = 0; first < kStepHeaps; first += kGroup) {
    const Word* row[kGroup];
#pragma GCC unroll 8
    for (int i = 0; i < kGroup; ++i) {
      Word set = sets[first + i];
#pragma GCC unroll 8
      for (int j = 0; j + kNearest <= i; ++j) set |= row[j][i - j];
      const std::size_t index = first_clear_bit(set);
      row[i] = rows + index * kStepHeaps;
      indices[first + i] = static_cast<std::uint8_t>(index);
    }
    for (std::size_t ahead = kGroup; first + ahead < kStepHeaps; ahead += hn::Lanes(tag)) {
      auto sum = hn::Load(tag, sets + first + ahead);
#pragma GCC unroll 8
      for (int j = 0; j < kGroup; ++j) sum = hn::Or(sum, hn::LoadU(tag, row[j] + ahead - j));
      hn::Store(sum, tag, sets + first + ahead);
    }
  }
}

template <class Word>
HWY_INLINE auto* choose_one_word(int nearest) {
  return nearest == 1 ? step_one_word<Word, 1> : nearest == 2 ? step_one_word<Word, 2> : step_one_word<Word, 3>;
}

std::uint64_t propose_step(const NearTables& tables, PlaneRows marks, std::uint8_t* indices) {
  const auto step = tables.word_bytes == 8   ? choose_one_word<std::uint64_t>(tables.nearest)
                    : tables.word_bytes == 4 ? choose_one_word<std::uint32_t>(tables.nearest)
                                             : choose_one_word<std::uint16_t>(tables.nearest);
  step(tables, marks, indices);

  const ByteTag tag;
  const Bytes outlier = hn::Set(tag, static_cast<std::uint8_t>(8 * tables.planes));
  std::uint64_t outliers = 0;
  for (Heap heap = 0; heap < kStepHeaps; heap += kByteLanes) {
    outliers |= mask_bits(tag, hn::Eq(hn::LoadU(tag, indices + heap), outlier)) << heap;
  }
  return outliers;
}

}  // namespace grundy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grundy {

GRUNDY_DISPATCH(std::uint64_t, propose_step, (const NearTables& tables, PlaneRows marks, std::uint8_t* indices), tables,
                marks, indices)

}  // namespace grundy
#endif
