// The vector check, against values that the engine gave and the definition confirms, with one heap changed.
#include <gtest/gtest.h>
#include <unistd.h>

#include <deque>
#include <mutex>
#include <random>

#include "kernels/guide/learning_guide.h"
#include "tests/check/computed.h"
#include "tests/mex/reference.h"

namespace grundy {
namespace {

// Gives hints that are random, absurd, or chosen to make an illegal move look like a witness.
class HostileGuide : public Guide {
 public:
  explicit HostileGuide(unsigned seed) : random_(seed) {}

  void advise(const Scene& scene, Hints& hints) override {
    hints = {};
    hints.task_heaps = number(scene);
    hints.marked_rare = number(scene);
    for (int i = 0; i < 100; ++i) hints.marked_parts.push_back(number(scene));
    hints.open_per_stencil = random_() % 3 == 0 ? std::numeric_limits<double>::quiet_NaN() : -1;
    hints.scores.resize(random_() % (2 * scene.rare.size() + 1));
    for (std::int64_t& score : hints.scores) score = number(scene);
    for (int i = 0; i < 100; ++i) hints.stencils.push_back({number(scene), static_cast<Value>(number(scene) % 64)});
    hints.pivots.resize(random_() % 2 * (random_() % 300));
    for (std::vector<MoveHint>& moves : hints.pivots) {
      for (int i = 0; i < 40; ++i) moves.push_back({number(scene), static_cast<Heap>(random_() % 5) - 1});
    }
  }

  std::vector<SplitHint> search(const Scene& scene, Heap first, std::span<const OpenRow> /*rows*/) override {
    const std::lock_guard lock(mutex_);
    std::vector<SplitHint> splits;
    for (Heap heap = first - 2; heap < first + kRowHeaps + 2; ++heap) {
      for (const Heap part : {Heap{0}, heap / 2, heap - 1, heap, number(scene)}) splits.push_back({heap, part});
    }
    return splits;
  }

 private:
  Heap number(const Scene& scene) {
    const Heap first = scene.heaps.first;
    const auto below = [&](Heap end) { return static_cast<Heap>(random_() % end); };
    const Heap numbers[] = {below(8) - 2,       below(300), below(first), first / 2 - below(600),
                            first + below(600), kMaxHeap,   -kMaxHeap};
    return numbers[below(std::ssize(numbers))];
  }

  std::mutex mutex_;
  std::mt19937 random_;
};

enum class Guiding { kNone, kLearning, kHostile };

// A short prefix sends the deeper witnesses to the streamed search.
RangeChecker::Options small_options(Guiding guiding, Heap rare_share, unsigned seed = 0) {
  RangeChecker::Options options{.threads = 2, .least_depth = 64, .rare_share = rare_share};
  if (guiding == Guiding::kLearning) options.guide = make_guide(2);
  if (guiding == Guiding::kHostile) options.guide = std::make_shared<HostileGuide>(seed);
  return options;
}

// Near the ends of the range, of its pieces and of its blocks, or anywhere.
Heap heap_to_change(Range heaps, Heap piece, std::mt19937& random) {
  const Heap units[] = {1, 16, kRowHeaps, piece, heaps.size()};
  const Heap unit = units[random() % std::size(units)];
  const Heap place = static_cast<Heap>(random() % (heaps.size() / unit + 1)) * unit - static_cast<Heap>(random() % 2);
  return heaps.first + std::clamp<Heap>(place, 0, heaps.size() - 1);
}

// Up and down, by one or by any bits, and so to values of both classes.
Value changed_value(Value value, Value bound, std::mt19937& random) {
  const Value values[] = {value + 1, value + 2, value - 1, value ^ (1 + static_cast<Value>(random() % bound)),
                          0,         40'000};
  const Value changed = values[random() % std::size(values)];
  return changed == value ? value + 3 : changed;
}

void expect_changes_named(Computed& run, Range heaps, Heap piece, int trials, std::mt19937& random,
                          const std::function<RangeChecker::Options()>& options) {
  ASSERT_EQ(run.first_failure(heaps, options(), piece), -1) << run.game.name();
  for (int trial = 0; trial < trials; ++trial) {
    const Heap heap = heap_to_change(heaps, piece, random);
    const Value right = run.values.held[heap];
    run.values.held[heap] = changed_value(right, run.counts.size(), random);
    EXPECT_EQ(run.first_failure(heaps, options(), piece), heap)
        << run.game.name() << ": " << run.values.held[heap] << " for " << right;
    run.values.held[heap] = right;
  }
}

TEST(RangeChecker, NamesAChangedHeapOnEveryTargetWhateverTheHints) {
  std::mt19937 random(3);
  for (const auto& [code, size] : {std::pair{"grundy", 3000},
                                   {"0.106", 7000},
                                   {"0.454", 7000},
                                   {"0.06", 1500},
                                   {"0.6[1]", 2000},
                                   {"0.7!6!", 2000},
                                   {"couples", 2000},
                                   {"0.167", 4000},
                                   {"sub:1,3,400", 4000}}) {
    Computed run(code, size);
    on_every_target([&](const std::string& /*target*/) {
      for (const Guiding guiding : {Guiding::kNone, Guiding::kLearning, Guiding::kHostile}) {
        const Heap first = random() % 2 == 0 ? 0 : static_cast<Heap>(random() % run.values.size());
        const Heap rare_share = random() % 3 == 0 ? kMaxHeap : 2;
        expect_changes_named(run, {first, run.values.size()}, 1000, 2, random,
                             [&] { return small_options(guiding, rare_share, random()); });
      }
    });
  }
}

// These are long enough for planes, and for stencils with and without a sparse space.
TEST(RangeChecker, NamesAChangedHeapWithLearntHints) {
  std::mt19937 random(5);
  for (const auto& [code, size, rare_share] : {std::tuple{"grundy", 45'000, 16},
                                               {"0.106", 70'000, 32},
                                               {"0.161", 70'000, 32},
                                               {"0.564", 20'000, 4},
                                               {"0.06", 20'000, 32}}) {
    Computed run(code, size);
    const Heap share = rare_share;
    const Range heaps{size - (size > 20'000 ? 5000 : 700), size};
    on_every_target([&](const std::string& /*target*/) {
      expect_changes_named(run, heaps, 2600, 4, random,
                           [&] { return RangeChecker::Options{.guide = make_guide(1), .rare_share = share}; });
    });
  }
}

TEST(RangeChecker, ReusesTheMemoryOfEachStretchsStencils) {
  struct ManyStencils : Guide {
    void advise(const Scene& /*scene*/, Hints& hints) override {
      hints.stencils.assign(4096, {1, 1});
      hints.open_per_stencil = 1e9;
      for (const int bytes : {24, 40, 56, 72, 88, 104}) kept.emplace_back(bytes);
    }
    std::vector<SplitHint> search(const Scene& /*scene*/, Heap /*first*/, std::span<const OpenRow> /*rows*/) override {
      return {};
    }

    std::deque<std::vector<char>> kept;  // as a run keeps small notes, which settle between the large blocks
  };
  Computed run("0.167", 4000);
  const auto* const before = static_cast<char*>(sbrk(0));
  EXPECT_EQ(run.first_failure({3000, 4000}, {.guide = std::make_shared<ManyStencils>()}, 10), -1);
  EXPECT_LT(static_cast<char*>(sbrk(0)) - before, 24 << 20);  // ten of the hundred stretches
}

// The one split that would give the missing option has equal parts.
TEST(RangeChecker, TakesNoEqualPartsForAWitness) {
  Computed run("grundy", 1300);
  for (Heap heap = 100; heap < 1300; heap += 2) {
    if (run.values.held[heap] != 0) continue;
    run.values.held[heap] = 1;
    for (unsigned seed = 0; seed < 6; ++seed) {
      EXPECT_EQ(
          run.first_failure({heap, heap + 1}, small_options(Guiding::kHostile, seed % 2 == 0 ? 2 : kMaxHeap, seed)),
          heap);
    }
    run.values.held[heap] = 0;
  }
  EXPECT_EQ(run.values.held[1222], 0);
}

TEST(RangeChecker, NamesAChangedHeapOfAnyOtherGame) {
  std::mt19937 random(7);
  for (const char* code : {"0.F7", "lasker", "0.0"}) {
    Computed run(code, 90);
    expect_changes_named(run, {0, 90}, 32, 8, random, [] { return small_options(Guiding::kLearning, 32); });
  }
}

TEST(RangeChecker, GoesOnByTheDefinitionOnceValuesAreLarge) {
  std::string code = "sub:1";
  for (Heap member = 2; member <= kNoHeap + 9; ++member) code += "," + std::to_string(member);
  Computed run(code, kNoHeap + 40);
  const Range heaps{kNoHeap - 20, kNoHeap + 40};
  EXPECT_EQ(run.first_failure(heaps, {}, 16), -1);
  ++run.values.held[kNoHeap + 20];
  EXPECT_EQ(run.first_failure(heaps, {}, 16), kNoHeap + 20);
}

TEST(RangeChecker, ReadsTheOtherPartsOfLateRareHeapsApart) {
  Computed run("0.366", 240'000);
  std::mt19937 random(9);
  expect_changes_named(run, {228'000, 232'000}, 1000, 4, random,
                       [] { return RangeChecker::Options{.memory_bytes = 300'000, .guide = make_guide(1)}; });
}

TEST(RangeChecker, RefusesARareHeapThatTheHistogramOmits) {
  Computed run("0.454", 3000);
  const Classes classes = choose_classes(as_octal(run.game).value_or(OctalRules{}), run.counts);
  // The scan for rare heaps ends with the piece that completes the count, so a count of none ends it at once.
  for (Heap heap = 0; heap < 3000; ++heap) {
    if (classes.is_rare(heap, run.values.held[heap])) --run.counts[run.values.held[heap]][heap % 2];
  }
  EXPECT_GE(run.first_failure({0, 3000}, {}), 0);
}

TEST(RangeChecker, TakesNewRareHeapsAsTheyCome) {
  Computed early("0.366", 40'000);
  Computed run("0.366", 73'000);
  run.counts = early.counts;
  const auto options = [] { return RangeChecker::Options{.guide = make_guide(1)}; };
  std::mt19937 random(11);
  expect_changes_named(run, {49'000, 73'000}, 9000, 3, random, options);
}

TEST(RangeChecker, PiecesJoinInAnyOrder) {
  Computed run("0.106", 40'000);
  RangeChecker checker(run.game, run.values, 40'000, {run.counts}, {.least_depth = 6000});
  const CheckedRange later = checker.check({35'000, 40'000});
  const CheckedRange earlier = checker.check({7000, 35'000});
  EXPECT_EQ(earlier.exit, later.entry);
  EXPECT_NE(earlier.entry, later.entry);
  EXPECT_EQ(later.signature, checksum(0, std::span(run.values.held).subspan(35'000)));
}

TEST(RangeChecker, RefutesFalseWindowHypothesesWhateverTheHints) {
  Computed run("0.454", 12'000);
  const Classes classes = choose_classes(as_octal(run.game).value_or(OctalRules{}), run.counts);
  for (const Guiding guiding : {Guiding::kNone, Guiding::kLearning, Guiding::kHostile}) {
    const auto failure = [&](Heap depth) {
      RangeChecker::Options options = small_options(guiding, 32);
      options.hypotheses = WindowHypotheses{classes, depth, {10'100, 12'000}};
      return run.first_failure({0, 12'000}, options);
    };
    EXPECT_EQ(failure(5000), -1);
    EXPECT_EQ(failure(123), 124);     // its last rare heap
    EXPECT_GE(failure(124), 10'100);  // too shallow
  }
}

TEST(RangeChecker, AssumesOnlyHypothesesOfItsClassesAndDepth) {
  Computed run("0.454", 12'000);
  const Classes best = choose_classes(as_octal(run.game).value_or(OctalRules{}), run.counts);
  const Classes wider{best.mask | 1 << 20, best.phase};
  RangeChecker checker(run.game, run.values, 12'000, {run.counts}, {.classes = wider, .least_depth = 5000});
  EXPECT_FALSE(checker.assume(WindowHypotheses{best, 5000, {10'100, kMaxHeap}}));
  EXPECT_FALSE(checker.assume(WindowHypotheses{wider, 5001, {10'100, kMaxHeap}}));
  ASSERT_TRUE(checker.assume(WindowHypotheses{wider, 124, {10'100, kMaxHeap}}));
  EXPECT_THROW(checker.check({10'100, 12'000}), Refuted);
  EXPECT_FALSE(checker.assume(std::nullopt));
  EXPECT_EQ(checker.check({10'100, 12'000}).heaps.end, 12'000);
}

TEST(RangeChecker, Stops) {
  Computed run("0.77", 500);
  bool stop = false;
  RangeChecker checker(run.game, run.values, 500, {run.counts}, {.threads = 2, .stop = [&] { return stop; }});
  stop = true;
  EXPECT_THROW(checker.check({0, 500}), Interrupted);
  stop = false;
  EXPECT_EQ(checker.check({0, 500}).signature, checksum(0, run.values.held));
}

}  // namespace
}  // namespace grundy
