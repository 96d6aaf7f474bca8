// Each operation on slots, against plain loops over indices.
#include "kernels/mex/slots/slots.h"

#include <gtest/gtest.h>

#include <random>

#include "kernels/mex/slots/head.h"
#include "kernels/mex/slots/index_window.h"
#include "kernels/mex/slots/near_terms.h"
#include "kernels/mex/slots/singles.h"
#include "tests/mex/reference.h"

namespace grundy {
namespace {

std::vector<Value> open_indices(std::span<const Slot> slots, Heap lane) {
  std::vector<Value> indices;
  for (const Slot& slot : slots) {
    for (unsigned open = slot.marks[lane] ^ kFullGroup; open != 0; open &= open - 1) {
      indices.push_back(slot.first_index(lane) + std::countr_zero(open));
    }
  }
  return indices;
}

// Numbered, with one group in `one_in` not full.
std::vector<Slot> random_slots(std::mt19937& random, std::size_t count, unsigned one_in) {
  std::vector<Slot> slots(count);
  number_slots(slots);
  for (Slot& slot : slots) {
    for (std::uint8_t& marks : slot.marks) marks = random() % one_in == 0 ? random() : kFullGroup;
  }
  return slots;
}

TEST(Slots, MarkWhatEachTermReachesFromACommonHeap) {
  constexpr Heap kFirst = 301;
  std::mt19937 random(1);
  for (const auto& [slot_count, term_count] : {std::pair(1, 1),
                                               {2, 0},
                                               {4, 9},
                                               {7, 2},
                                               {13, 65},
                                               {24, 32},
                                               {25, 131},
                                               {41, 33},
                                               {256, 200},
                                               {300, 201},
                                               {2048, 99}}) {
    const DenseIndex dense({0xfff4, slot_count % 2 == 0 ? std::optional(1) : std::nullopt});
    const Value bound = std::min(32 * std::bit_ceil<Value>(slot_count), Value{1} << (slot_count > 256 ? 15 : 12));
    std::vector<ShortValue> values(kFirst + kSlotHeaps);
    for (ShortValue& value : values) value = random() % bound;
    std::vector<Slot> closed_up = random_slots(random, slot_count, 2);
    close_up(closed_up);  // so that the lanes differ in their groups
    std::vector<Slot> numbered(slot_count);
    number_slots(numbered);

    std::vector<SlotTerm> terms;
    std::vector<Value> indices;
    while (std::ssize(terms) < term_count)
      terms.emplace_back(random() % 300, indices.emplace_back(random() % bound / 2));
    std::vector<std::vector<bool>> reached(kSlotHeaps, std::vector<bool>(bound));
    for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
      for (int i = 0; i < term_count; ++i) {
        const Heap source = kFirst + lane + terms[i].source;
        if (dense.mask().is_common(source, values[source])) reached[lane][dense.of(values[source]) ^ indices[i]] = true;
      }
    }
    const auto expect_marked = [&](std::span<const Slot> before, std::span<const Slot> after) {
      for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
        std::vector<Value> expected = open_indices(before, lane);
        std::erase_if(expected, [&](Value index) { return reached[lane][index]; });
        ASSERT_EQ(open_indices(after, lane), expected) << before.size() << " slots";
      }
    };

    on_every_target([&](const std::string& target) {
      IndexWindow window(dense.mask(), 2);
      window.cover({values.data()}, 0, std::ssize(values), std::ssize(values));
      const IndexBytes bytes = window.at(0);
      SCOPED_TRACE(target);
      std::vector<Slot> slots = closed_up;
      mark_slots(terms, bytes + kFirst, slots, slots.size() > kPageGroups);
      expect_marked(closed_up, slots);
      slots = numbered;
      scatter_marks(terms, bytes + kFirst, slots);
      expect_marked(numbered, slots);
      if (slots.size() > kPageGroups) return;
      slots = numbered;
      mark_grid(terms, bytes + kFirst, slots);
      expect_marked(numbered, slots);
      slots = numbered;
      mark_pairs(terms, bytes + kFirst, slots);
      expect_marked(numbered, slots);
      if (bound > 256) return;
      for (const std::size_t count : {1, 3, 4, 15}) {
        std::vector<Slot> singles(count);
        single_out(slots = closed_up, singles);
        slots = singles;
        mark_singles(terms, bytes + kFirst, slots);
        expect_marked(singles, slots);
      }
    });
  }
}

TEST(Slots, SingleOutTheLowestOpenValues) {
  std::mt19937 random(4);
  const std::vector<Slot> before = random_slots(random, 12, 4);
  on_every_target([&](const std::string& target) {
    std::vector<Slot> slots = before;
    for (const std::size_t count : {14, 5}) {  // the second time from singles, of which several have one group
      std::vector<Slot> singles(count);
      single_out(slots, singles);
      for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
        std::vector<Value> expected = open_indices(before, lane);
        expected.resize(std::min(expected.size(), count));
        ASSERT_EQ(open_indices(singles, lane), expected) << "lane " << lane << " on " << target;
      }
      slots = singles;
    }
  });
}

TEST(Slots, SettleLanesAsOneAfterAnother) {
  constexpr Heap kFirst = 100;
  const DenseIndex dense({0xfffe, std::nullopt});
  std::mt19937 random(5);
  int cut_short = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const std::vector<Slot> slots = random_slots(random, 1 + trial % 4, 1);
    const Range lanes{trial % 3 * 20, kSlotHeaps - trial % 2};
    std::vector<ShortValue> values(kFirst + kSlotHeaps);
    for (ShortValue& value : values) value = random() % 32;
    std::vector<SlotTerm> terms;
    while (std::ssize(terms) < trial % 10) terms.emplace_back(1 + random() % (trial < 20 ? 3 : 63), random() % 8);

    Heap end = lanes.first;
    for (; end < lanes.end; ++end) {
      std::vector<Value> open = open_indices(slots, end);
      for (const SlotTerm& term : terms) {
        const ShortValue source = values[kFirst + end + term.source];
        if (dense.mask().is_common(0, source)) std::erase(open, dense.of(source) ^ term.low % 256);
      }
      if (open.empty()) break;
      values[kFirst + end] = dense.common_value(0, open.front());
    }
    cut_short += end < lanes.end ? 1 : 0;

    on_every_target([&](const std::string& target) {
      IndexWindow window(dense.mask(), 2);
      window.cover({values.data()}, 0, kFirst + lanes.first, kFirst + 2 * kSlotHeaps);
      ASSERT_EQ(settle_lanes(terms, window.at(kFirst), slots, false, lanes), end) << trial << " on " << target;
      std::vector<ShortValue> settled(end - lanes.first);
      write_values(dense, window.at(kFirst + lanes.first), kFirst + lanes.first, settled);
      EXPECT_TRUE(std::equal(settled.begin(), settled.end(), &values[kFirst + lanes.first]))
          << trial << " on " << target;
    });
  }
  EXPECT_GT(cut_short, 3);
  EXPECT_LT(cut_short, 20);
}

TEST(Slots, CloseUpHoweverFarTheGroupsMustMove) {
  std::mt19937 random(2);
  for (const auto& [count, one_in] : {std::pair(0, 1), {1, 2}, {9, 1}, {70, 3}, {257, 100}, {1100, 400}}) {
    const std::vector<Slot> before = random_slots(random, count, one_in);
    on_every_target([&](const std::string& target) {
      std::vector<Slot> slots = before;
      close_up(slots);
      for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
        ASSERT_EQ(open_indices(slots, lane), open_indices(before, lane)) << slots.size() << " slots on " << target;
        const auto is_open = [&](const Slot& slot) { return slot.marks[lane] != kFullGroup; };
        ASSERT_TRUE(std::ranges::is_partitioned(slots, is_open)) << slots.size() << " slots on " << target;
      }
    });
  }
}

TEST(Slots, ShareMarksBetweenLanes) {
  const std::vector<Heap> shifts{5, 2, 0};
  std::mt19937 random(3);
  const std::vector<Slot> before = random_slots(random, 40, 1);
  on_every_target([&](const std::string& target) {
    std::vector<Slot> slots = before;
    share_marks(shifts, slots);
    for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
      std::vector<Value> expected = open_indices(before, lane);
      std::erase_if(expected, [&](Value index) {
        const auto marks = [&](Heap shift) { return (before[index / 8].marks[lane + shift] >> index % 8 & 1) != 0; };
        return lane + shifts[0] >= kSlotHeaps || std::ranges::any_of(shifts, marks);
      });
      ASSERT_EQ(open_indices(slots, lane), expected) << "lane " << lane << " on " << target;
    }
  });
}

}  // namespace
}  // namespace grundy
