// Each operation on slots, against plain loops over indices.
#include "kernels/mex/slots/slots.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "kernels/mex/slots/index_window.h"
#include "kernels/mex/slots/near_terms.h"
#include "kernels/mex/slots/slot_tables.h"
#include "kernels/mex/space/common_values.h"
#include "tests/mex/reference.h"

namespace grundy {
namespace {

std::vector<Value> open_indices(std::span<const Group> groups, Heap lane) {
  std::vector<Value> indices;
  for (Value index = 0; index < 8 * groups.size(); ++index) {
    if ((groups[index / 8].marks[lane] >> index % 8 & 1) == 0) indices.push_back(index);
  }
  return indices;
}

std::vector<Value> open_indices(std::span<const Slot> slots, Heap lane, bool narrow) {
  std::vector<Value> indices;
  for (const Slot& slot : slots) indices.push_back(slot.index(lane, narrow));
  std::erase(indices, Slot::kEmpty);
  return indices;
}

// One group in `one_in` is not full.
std::vector<Group> random_groups(std::mt19937& random, std::size_t count, unsigned one_in) {
  std::vector<Group> groups(count);
  for (Group& group : groups) {
    for (std::uint8_t& marks : group.marks) marks = random() % one_in == 0 ? random() : kFullGroup;
  }
  return groups;
}

// In no order, and with a quarter of the lanes empty.
std::vector<Slot> random_slots(std::mt19937& random, std::size_t count, Value indices, bool narrow) {
  std::vector<Slot> slots(count);
  for (Slot& slot : slots) {
    for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
      const ShortValue index = random() % 4 == 0 ? Slot::kEmpty : random() % indices;
      narrow ? slot.lanes<std::uint8_t>()[lane] = static_cast<std::uint8_t>(index) : slot.whole[lane] = index;
    }
  }
  return slots;
}

struct Marking {
  std::size_t slots;
  std::size_t terms;
  Value indices;
  bool rare_sources = true;
};

TEST(Slots, MarkWhatEachTermReachesFromACommonHeap) {
  constexpr Heap kFirst = 301;
  std::mt19937 random(1);
  for (const Marking& marking : std::initializer_list<Marking>{{1, 1, 16},
                                                               {2, 0, 32},
                                                               {4, 9, 64},
                                                               {7, 96, 128},
                                                               {3, 131, 256, false},
                                                               {13, 65, 256, false},
                                                               {8, 200, 256},
                                                               {25, 331, 512},
                                                               {41, 193, 2048},
                                                               {17, 700, 4096},
                                                               {9, 1001, 16384}}) {
    const DenseIndex dense({0xfff4, marking.slots % 2 == 0 ? std::optional(1) : std::nullopt});
    std::vector<ShortValue> values;
    for (Heap heap = 0; heap < kFirst + kSlotHeaps; ++heap) {
      const Value index = random() % marking.indices;
      const bool rare = marking.rare_sources && random() % 3 == 0;
      values.push_back(rare ? dense.rare_value(heap, index) : dense.common_value(heap, index));
    }
    std::vector<SlotTerm> terms;
    std::vector<HeadTerm> head;
    std::vector<std::vector<bool>> reached(kSlotHeaps, std::vector<bool>(marking.indices));
    while (terms.size() < marking.terms) {
      const Heap distance = random() % 300;
      const Value index = random() % marking.indices;
      terms.emplace_back(distance, index);
      head.emplace_back(distance, index);
      for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
        const Heap source = kFirst + lane - distance;
        if (dense.mask().is_common(source, values[source])) reached[lane][dense.of(values[source]) ^ index] = true;
      }
    }
    const auto unreached = [&](std::vector<Value> indices, Heap lane) {
      std::erase_if(indices, [&](Value index) { return reached[lane][index]; });
      return indices;
    };

    on_every_target([&](const std::string& target) {
      SCOPED_TRACE(target + ", indices: " + std::to_string(marking.indices));
      IndexWindow window(dense.mask(), 2);
      window.cover({values.data()}, 0, std::ssize(values), std::ssize(values));
      const IndexBytes block = window.at(kFirst);
      const bool can_be_narrow = marking.indices <= (marking.rare_sources ? 128 : 256);

      const auto expect_head = [&](auto mark) {
        for (const std::size_t count : {marking.indices / 8, std::min<Value>(marking.indices / 8, 6)}) {
          std::vector<Group> groups = random_groups(random, count, 1);
          mark(groups);
          std::vector<Value> all(8 * count);
          std::iota(all.begin(), all.end(), 0);
          for (Heap lane = 0; lane < kSlotHeaps; ++lane) ASSERT_EQ(open_indices(groups, lane), unreached(all, lane));
        }
      };
      expect_head([&](std::span<Group> groups) { scatter_marks(head, block, groups); });
      if (marking.indices <= IndexBytes::kIndicesInRows)
        expect_head([&](std::span<Group> groups) { mark_rows(head, block, groups, false); });
      if (can_be_narrow) expect_head([&](std::span<Group> groups) { mark_rows(head, block, groups, true); });

      const auto expect_slots = [&](bool narrow, auto mark) {
        const std::vector<Slot> before = random_slots(random, marking.slots, marking.indices, narrow);
        std::vector<Slot> slots = before;
        mark(slots);
        for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
          ASSERT_EQ(open_indices(slots, lane, narrow), unreached(open_indices(before, lane, narrow), lane));
        }
      };
      expect_slots(false, [&](std::span<Slot> slots) { mark_slots(terms, block, slots, false); });
      expect_slots(false, [&](std::span<Slot> slots) { look_up_slots(terms, block, slots, marking.indices); });
      if (can_be_narrow) expect_slots(true, [&](std::span<Slot> slots) { mark_slots(terms, block, slots, true); });
    });
  }
}

TEST(Slots, FillWithTheLowestOpenIndices) {
  std::mt19937 random(4);
  for (const auto& [count, one_in] : {std::pair(0, 1), {12, 4}, {32, 20}, {256, 90}, {257, 100}, {1100, 400}}) {
    const std::vector<Group> before = random_groups(random, count, one_in);
    on_every_target([&](const std::string& target) {
      for (const bool narrow : {false, before.size() <= 32}) {
        std::vector<Group> groups = before;
        std::vector<Slot> slots(14);
        fill_slots(groups, slots, narrow);
        for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
          std::vector<Value> expected = open_indices(before, lane);
          if (narrow) std::erase(expected, 255);
          expected.resize(std::min(expected.size(), slots.size()));
          ASSERT_EQ(open_indices(slots, lane, narrow), expected) << before.size() << " groups on " << target;
        }
      }
    });
  }
}

TEST(Slots, SortTheLowestIndicesToTheFront) {
  std::mt19937 random(2);
  on_every_target([&](const std::string& target) {
    for (const auto& [size, count] : {std::pair(0, 0), {1, 1}, {9, 4}, {20, 20}}) {
      for (const bool narrow : {false, true}) {
        std::vector<Slot> slots = random_slots(random, size, narrow ? 256 : 16384, narrow);
        const std::vector<Slot> before = slots;
        sort_slots(slots, count, narrow);
        for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
          std::vector<Value> expected = open_indices(before, lane, narrow);
          std::ranges::sort(expected);
          expected.resize(std::min<std::size_t>(expected.size(), count));
          ASSERT_EQ(open_indices(std::span(slots).first(count), lane, narrow), expected) << size << " on " << target;
        }
      }
    }
  });
}

TEST(Slots, SettleLanesAsOneAfterAnother) {
  constexpr Heap kFirst = 100;
  const DenseIndex dense({0xfffe, std::nullopt});
  std::mt19937 random(5);
  int cut_short = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const bool narrow = trial % 5 < 2;
    const std::vector<Slot> slots = random_slots(random, 3 + trial % 4 * 3, 16, narrow);
    const Range lanes{trial % 3 * 20, kSlotHeaps - trial % 2};
    std::vector<ShortValue> values(kFirst + kSlotHeaps);
    for (ShortValue& value : values) value = random() % 32;
    std::vector<SlotTerm> terms;
    while (std::ssize(terms) < trial % 10) terms.emplace_back(1 + random() % (trial < 20 ? 3 : 63), random() % 8);

    Heap end = lanes.first;
    for (; end < lanes.end; ++end) {
      std::vector<Value> open = open_indices(slots, end, narrow);
      for (const SlotTerm& term : terms) {
        const ShortValue source = values[kFirst + end + term.source];
        if (dense.mask().is_common(0, source)) std::erase(open, dense.of(source) ^ term.low % 256);
      }
      if (open.empty()) break;
      values[kFirst + end] = dense.common_value(0, std::ranges::min(open));
    }
    cut_short += end < lanes.end ? 1 : 0;

    on_every_target([&](const std::string& target) {
      IndexWindow window(dense.mask(), 2);
      window.cover({values.data()}, 0, kFirst + lanes.first, kFirst + 2 * kSlotHeaps);
      ASSERT_EQ(settle_lanes(terms, window.at(kFirst), slots, narrow, lanes), end) << trial << " on " << target;
      std::vector<ShortValue> settled(end - lanes.first);
      const Heap first = kFirst + lanes.first;
      narrow ? values_of_bytes(dense, window.at(first).low, first, settled)
             : values_of_shorts(dense, window.at(first).whole, first, settled);
      EXPECT_TRUE(std::equal(settled.begin(), settled.end(), &values[first])) << trial << " on " << target;
    });
  }
  EXPECT_GT(cut_short, 3);
  EXPECT_LT(cut_short, 20);
}

TEST(Slots, ShareMarksBetweenLanes) {
  const std::vector<Heap> shifts{5, 2, 0};
  std::mt19937 random(3);
  const std::vector<Group> before = random_groups(random, 41, 1);
  on_every_target([&](const std::string& target) {
    std::vector<Group> storage = before;
    const std::span groups = std::span(storage).first(40);
    share_marks(shifts, groups);
    for (Heap lane = 0; lane < kSlotHeaps; ++lane) {
      std::vector<Value> expected = open_indices(std::span(before).first(40), lane);
      std::erase_if(expected, [&](Value index) {
        const auto marks = [&](Heap shift) { return (before[index / 8].marks[lane + shift] >> index % 8 & 1) != 0; };
        return lane + shifts[0] >= kSlotHeaps || std::ranges::any_of(shifts, marks);
      });
      ASSERT_EQ(open_indices(groups, lane), expected) << "lane " << lane << " on " << target;
    }
  });
}

TEST(Slots, ShiftedCopiesMeetTheOptionsOfLaterLanes) {
  constexpr Heap kFirst = 50;
  const std::vector<Heap> shifts{16, 3, 0};
  const DenseIndex dense({0xfffe, std::nullopt});
  std::mt19937 random(6);
  std::vector<ShortValue> values(kFirst + 2 * kSlotHeaps);
  for (ShortValue& value : values) value = random() % 64;
  std::vector<SlotTerm> shared;
  std::vector<SlotTerm> separate;
  for (const Heap distance : {20, 31, 33, 45}) {
    shared.emplace_back(distance, distance % 32);
    for (const Heap shift : shifts) separate.emplace_back(distance - shift, distance % 32);
  }
  on_every_target([&](const std::string& target) {
    IndexWindow window(dense.mask(), 2);
    window.cover({values.data()}, 0, std::ssize(values), std::ssize(values));
    for (const bool narrow : {false, true}) {
      std::vector<Slot> slots = random_slots(random, 5, 32, narrow);
      std::vector<Slot> expected = slots;
      mark_slots(separate, window.at(kFirst), expected, narrow);
      std::vector<Slot> storage(slots.size() * shifts.size() + 1);
      const std::span copies = std::span(storage).first(storage.size() - 1);
      shift_slots(slots, shifts, copies, narrow);
      mark_slots(shared, window.at(kFirst), copies, narrow);
      join_slots(copies, shifts, slots, narrow);
      for (Heap lane = 0; lane < kSlotHeaps - shifts[0]; ++lane) {
        ASSERT_EQ(open_indices(slots, lane, narrow), open_indices(expected, lane, narrow)) << lane << " on " << target;
      }
    }
  });
}

}  // namespace
}  // namespace grundy
