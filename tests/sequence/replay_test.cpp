// Going on from a window: one that is wrong, and one that is made up.
#include "kernels/sequence/replay.h"

#include <gtest/gtest.h>

#include "kernels/sequence/spot_check.h"
#include "tests/mex/reference.h"
#include "tests/sequence/recording.h"

namespace grundy {
namespace {

class Waypoints : public testing::Test {
 protected:
  static constexpr Range kWaypoint{2 * kChunkHeaps, 3 * kChunkHeaps};
  static constexpr Range kLast{5 * kChunkHeaps, 6 * kChunkHeaps};

  Waypoints() {
    archive.values = run.values;
    archive.kept = Ranges{{0, kChunkHeaps}, kWaypoint, kLast};
  }

  // The heap that reading refutes, or -1.
  Heap refuted(Range heaps) {
    std::vector<Value> values(heaps.size());
    try {
      Replay(game, run.state, archive, {}).read(heaps.first, values);
      return -1;
    } catch (const WrongValue& error) {
      return error.heap().value_or(-1);
    }
  }

  Game game = Game::parse("0.167");
  Computed run = compute("0.167", kLast.end);
  Recording archive;
};

TEST_F(Waypoints, AChangedEndIsFoundBeforeAnyValueAfterItLeaves) {
  EXPECT_EQ(refuted({0, kLast.end}), -1);
  archive.values[kWaypoint.end - 200] ^= 1;
  EXPECT_EQ(refuted({kWaypoint.end, kWaypoint.end + 1}), kWaypoint.end - 200);
}

TEST_F(Waypoints, AChangeAnywhereIsFoundByTheReplayThatReachesIt) {
  archive.values[kWaypoint.first + 30'000] ^= 1;
  EXPECT_EQ(refuted({kWaypoint.first - 1, kWaypoint.first}), kWaypoint.first + 30'000);
}

TEST_F(Waypoints, AnotherWaypointsValuesAreFoundAtTheNextStoredRange) {
  std::copy_n(run.values.begin() + kLast.first, kChunkHeaps, archive.values.begin() + kWaypoint.first);
  EXPECT_TRUE(kLast.contains(refuted({kWaypoint.end, kLast.first})));
}

// A run's prefix, and its window as if it lay `offset` heaps later.
class MovedWindow : public Archive {
 public:
  MovedWindow(const std::vector<Value>& values, Heap length, Range window, Heap offset)
      : values_(values), stored_{{0, length}, {window.first + offset, window.end + offset}}, offset_(offset) {}

  Ranges stored() const override { return stored_; }
  void read(Heap first, std::span<Value> values) override {
    std::copy_n(values_.begin() + (stored_[0].contains(first) ? first : first - offset_), values.size(),
                values.begin());
  }

 private:
  const std::vector<Value>& values_;
  Ranges stored_;
  Heap offset_;
};

// With its witnesses within the window, a heap's value depends on its number only by its parity.
TEST(LargeHeaps, AWindowMovedPastEachWordSizeGoesOnAlike) {
  constexpr Heap kLength = 100'000;
  constexpr Range kWindow{200'000, 200'000 + kLength};
  constexpr Heap kMore = 30'000;
  for (const char* code : {"0.106", "0.167", "0.161"}) {
    const Computed run = compute(code, kWindow.end + kMore);
    const std::vector<Value> expected(run.values.begin() + kWindow.end, run.values.end());
    on_every_target([&](const std::string& target) {
      for (const auto& [bits, rung] :
           {std::pair(31, Rung::kPlanes), {32, Rung::kPlanes}, {40, Rung::kPlanes}, {32, Rung::kSlots}}) {
        const Heap offset = (Heap{1} << bits) - kWindow.end - 10'002;
        MovedWindow archive(run.values, kLength, kWindow, offset);
        SequenceState state = run.state;
        state.prefix_end = kLength;
        state.window_first = kWindow.first + offset;
        state.size = kWindow.end + offset;
        Settings settings = eager(rung, 2);
        settings.thresholds.shortest_window = kLength;
        settings.interrupted = [] { return true; };  // a search beyond the window would never end
        Sequence sequence(Game::parse(code), settings, &archive, state);
        sequence.extend_to(state.size + kMore);
        std::vector<Value> values(kMore);
        sequence.read(state.size, values);
        EXPECT_EQ(first_difference(values, expected), -1) << code << " at 2^" << bits << " on " << target;
        EXPECT_EQ(sequence.counts().sifted, kMore);

        const Heap first = std::exchange(state.size, state.size + kMore);
        std::ranges::fill(values, 0);
        Replay(Game::parse(code), state, archive, eager(rung)).read(first, values);
        EXPECT_EQ(first_difference(values, expected), -1) << code << " recomputed at 2^" << bits << " on " << target;
      }
    });
  }
}

}  // namespace
}  // namespace grundy
