// Proposing on slots, against the scalar sparse-space method.
#include "kernels/mex/propose/slot_proposer.h"

#include <gtest/gtest.h>

#include <random>

#include "kernels/sequence/pipeline.h"
#include "tests/mex/reference.h"

namespace grundy {
namespace {

// One proposer takes each rare heap as it comes, and all heaps between them must be its proposals.
TEST(SlotProposer, AgreesWithTheSparseMethodFromRareHeapToRareHeap) {
  for (const auto& [code, first, end] : {std::tuple<std::string, Heap, Heap>("0.6", 5000, 9000),
                                         {"0.106", 100, 3000},
                                         {"0.127", 60, 1200},  // its classes swap, also by a move that leaves one heap
                                         {"0.564", 30'000, 33'000},
                                         {"grundy", 4000, 8000},
                                         {"0.45" + std::string(70, '0') + "4", 3000, 3500}}) {
    const OctalRules rules = rules_of(code);
    const SparseRun expected = sparse_run(rules, end);
    on_every_target([&, &game = code, from = first, to = end](const std::string& target) {
      for (const int threads : {1, 3, 20}) {
        std::vector<ShortValue> values(expected.values.begin(), expected.values.begin() + from);
        values.resize(to + Proposer::kMostOverrun);
        RareList rare{expected.rare.mask, {}, {}};
        for (Heap heap = 0; heap < from; ++heap) rare.note(heap, values[heap]);
        SlotProposer proposer(rules, rare, {threads});
        proposer.adapt({std::span(values).first(from)});
        for (Heap heap = from; heap < to;) {
          const Heap stop = rare.count() < expected.rare.count() ? expected.rare.heaps[rare.count()] : to;
          const bool refused = stop % 2 == 0 || stop == heap;  // or else the rare heap lies just past the batch
          propose_batch({{values.data()}, {heap, std::min(stop + (refused ? 1 : 0), to)}, expected.largest}, proposer);
          for (; heap < stop; ++heap) ASSERT_EQ(values[heap], expected.values[heap]) << game << " on " << target;
          if (heap == to) break;
          if (refused) proposer.withdraw();
          rare.note(heap, values[heap] = expected.values[heap]);
          proposer.take_rare_heap();
          ++heap;
        }
        // Without vectors the scalar method is the cheaper, and the stages shrink until it takes over.
        EXPECT_TRUE(slot_lanes() == 1 || proposer.scalar_heaps() < (to - from) / 2) << game << " on " << target;
      }
    });
  }
}

// No game's values: the terms are so many that the proposals pass the largest index of a narrow block, of the rows, or
// of three nibbles.
TEST(SlotProposer, TakesValuesThatOutgrowItsKernelsWithinABatch) {
  const OctalRules rules = rules_of("0.4");
  for (const Value bound : {256, 512, 4096, 8192}) {
    const Heap last_rare = 7 * bound;
    const Heap first = bound == 256 ? last_rare + 100 : 3 * last_rare;
    constexpr Heap kHeaps = 1500;
    std::mt19937 random(bound);
    std::vector<ShortValue> values(first + kHeaps + Proposer::kMostOverrun);
    RareList rare{Mask{1, std::nullopt}, {}, {}};
    for (Heap heap = 1; heap < first; ++heap) {
      values[heap] = random() % (bound / 2) * 2 + (heap % 2 == 0 && heap < last_rare ? 0 : 1);
      rare.note(heap, values[heap]);
    }
    std::vector<ShortValue> expected = values;
    Value grown = bound;
    SparseMex scalar(rules, rare);
    for (Heap heap = first; heap < first + kHeaps; ++heap) scalar.write_proposal({expected.data()}, heap, grown);
    ASSERT_GT(grown, bound);

    for (const int threads : {1, 6}) {
      const std::vector<ShortValue> typical{static_cast<ShortValue>(bound - 20)};
      SlotProposer proposer(rules, rare, {threads});
      proposer.adapt({typical});
      std::fill(values.begin() + first, values.end(), 0);
      propose_batch({{values.data()}, {first, first + kHeaps}, bound - 1, {threads}}, proposer);
      EXPECT_TRUE(std::equal(values.begin(), values.begin() + first + kHeaps, expected.begin())) << bound;
    }
  }
}

// No game's values: they need all eight bits of a narrow block, and a late term meets rare sources twice.
TEST(SlotProposer, TakesNoRareSourceOfALateTermForAnIndex) {
  constexpr Heap kLate = 5000;
  const OctalRules rules = rules_of("0.44");
  std::mt19937 random(7);
  std::vector<ShortValue> expected(2 * kLate + 1000 + Proposer::kMostOverrun);
  RareList rare{Mask{1, std::nullopt}, {}, {}, kLate};
  for (Heap heap = 1; heap < kLate + 20; ++heap) {
    const bool is_rare = heap >= kLate || (heap < 600 && heap % 10 == 0);
    rare.note(heap, expected[heap] = random() % 256 * 2 + (is_rare ? 0 : 1));
  }
  std::vector<ShortValue> values = expected;
  const Range heaps{kLate + 20, 2 * kLate + 1000};
  Value bound = 512;
  SparseMex scalar(rules, rare);
  for (Heap heap = heaps.first; heap < heaps.end; ++heap) scalar.write_proposal({expected.data()}, heap, bound);
  ASSERT_EQ(bound, 512);

  SlotProposer proposer(rules, rare, {});
  proposer.adapt({std::span(values).first(kLate)});
  for (Heap first = heaps.first; first < heaps.end; first += 300) {
    propose_batch({{values.data()}, {first, std::min(first + 300, heaps.end)}, 511}, proposer);
  }
  EXPECT_TRUE(std::equal(values.begin(), values.begin() + heaps.end, expected.begin()));
}

// No game's values: a third of the heaps are rare, and the values so spread that the proposals pass 30,000.
TEST(SlotProposer, TakesHalfAMillionTermsAndValuesUpTo32767) {
  constexpr Heap kFirst = 750'000;
  constexpr Heap kHeaps = 20;
  const OctalRules rules = rules_of("0.44");
  std::mt19937 random(1);
  std::vector<ShortValue> values(kFirst + Proposer::kMostOverrun);
  RareList rare{Mask{1, std::nullopt}, {}, {}};
  for (Heap heap = 1; heap < kFirst; ++heap) {
    values[heap] = heap % 3 == 0 ? random() % 512 * 2 : random() % (31 * 512) * 2 + 1;
    rare.note(heap, values[heap]);
  }
  std::vector<ShortValue> expected = values;
  Value bound = 1 << 15;
  SparseMex scalar(rules, rare);
  for (Heap heap = kFirst; heap < kFirst + kHeaps; ++heap) scalar.write_proposal({expected.data()}, heap, bound);
  ASSERT_GT(expected[kFirst], 30'000);

  const std::vector<ShortValue> widest{32'767};
  SlotProposer proposer(rules, rare, {});
  proposer.adapt({widest});
  propose_batch({{values.data()}, {kFirst, kFirst + kHeaps}, 32'767}, proposer);
  EXPECT_TRUE(std::equal(values.begin(), values.begin() + kFirst + kHeaps, expected.begin()));
  EXPECT_EQ(proposer.scalar_heaps(), 0);
}

}  // namespace
}  // namespace grundy
