// Faults planted in each kernel, which a run must notice by itself.
#include <gtest/gtest.h>

#include <atomic>

#include "driver/command_line.h"
#include "kernels/mex/general/taking_options.h"
#include "kernels/mex/propose/byte_planes.h"
#include "kernels/mex/search/split_filter.h"
#include "kernels/mex/slots/slots.h"
#include "kernels/mex/stencils/stencils.h"
#include "kernels/mex/witness/bit_planes.h"
#include "kernels/sequence/spot_check.h"
#include "tests/planted/wrap.h"
#include "tests/workflow/store/scratch.h"

namespace grundy {

enum class Broken { kNone, kScan, kProposer, kSlots, kPivots, kStencils, kSearch, kGeneral };
std::atomic<Broken> broken = Broken::kNone;

// Overlooks some of the splits.
GRUNDY_WRAP("_ZN6grundy10pack_flagsEPKhSt4spanImLm18446744073709551615EE", void, pack, const std::uint8_t* flags,
            ValueBits bits) {
  real_pack(flags, bits);
  if (broken == Broken::kScan) bits[0] = 0;
}

// Overlooks the far terms. The proposals are then too small, and have all their witnesses.
GRUNDY_WRAP("_ZN6grundy10mark_blockERKNS_9TermTableENS_9PlaneRowsES3_ii", void, mark, const TermTable& terms,
            PlaneRows planes, PlaneRows marks, int first, int end) {
  if (broken != Broken::kProposer) real_mark(terms, planes, marks, first, end);
}

// The same on slots.
// clang-format off
GRUNDY_WRAP("_ZN6grundy10mark_slotsESt4spanIKNS_8SlotTermELm18446744073709551615EENS_10IndexBytesES0_INS_4SlotELm18446744073709551615EEb",
            void, slots, std::span<const SlotTerm> terms, IndexBytes block, std::span<Slot> slots, bool narrow) {
  // clang-format on
  if (broken != Broken::kSlots) real_slots(terms, block, slots, narrow);
}

// Takes a stencil to witness everything.
GRUNDY_WRAP("_ZN6grundy8OpenRows5stampESt4spanIKNS_7StencilELm18446744073709551615EE", void, stamp, OpenRows* rows,
            std::span<const Stencil> stencils) {
  real_stamp(rows, stencils);
  if (broken != Broken::kStencils) return;
  for (const OpenRows::Row& row : rows->rows()) const_cast<OpenRows::Row&>(row) = {};
}

// Takes every heap to have its witnesses.
GRUNDY_WRAP("_ZN6grundy16find_unwitnessedERKNS_7BitRowsElSt5arrayIjLm2EES2_St4spanIKiLm18446744073709551615EEiPm", bool,
            unwitnessed, const BitRows& slices, Heap position, ValuePair option, const BitRows& planes,
            std::span<const std::int32_t> offsets, int few, std::uint64_t* open) {
  return real_unwitnessed(slices, position, option, planes, offsets, few, open) && broken != Broken::kPivots;
}

// Finds no split, which makes a heap rare that is not.
GRUNDY_WRAP("_ZN6grundy10find_splitEPKtS1_lt", Heap, split, const ShortValue* small, const ShortValue* large,
            Heap count, ShortValue option) {
  return broken == Broken::kSearch ? count : real_split(small, large, count, option);
}

// Overlooks the moves that only take.
GRUNDY_WRAP("_ZN6grundy13TakingOptions13first_missingEj", Value, missing, TakingOptions* options, Value from) {
  return broken == Broken::kGeneral ? from : real_missing(options, from);
}

namespace {

class PlantedFault : public testing::Test {
 protected:
  void TearDown() override { broken = Broken::kNone; }

  // Breaks the kernel in a run that is sound to heap `sound`, and returns the heap that the run then names.
  Heap heap_named(const char* code, Broken kernel, Heap sound, const std::string& named, bool check_every_heap) {
    const Game game = Game::parse(code);
    RunRequest options = small_run(sound);
    options.settings.thresholds.always_propose = true;
    const bool on_slots = kernel == Broken::kSlots || kernel == Broken::kStencils;
    options.settings.thresholds.rung = on_slots ? Rung::kSlots : Rung::kPlanes;
    const RunSummary before = extend_run(game, folder, options);
    options.to = Heap{1} << 32;
    options.keep = Keep::kWaypoints;
    options.max_seconds = 120;
    if (check_every_heap) {
      options.settings.thresholds.spot_check_share = 1e9;
    }
    broken = kernel;
    Heap heap = -1;
    try {
      extend_run(game, folder, options);
      ADD_FAILURE() << "the fault went unnoticed";
    } catch (const WrongValue& error) {
      heap = error.heap().value_or(-1);
      EXPECT_TRUE(
          std::string(error.what()).starts_with("heap " + std::to_string(heap) + " fails its spot check: " + named))
          << error.what();
    }
    broken = Broken::kNone;
    EXPECT_GT(heap, sound);
    EXPECT_TRUE(RunReader(folder).statistics() == before.statistics) << "more was committed";
    return heap;
  }

  Scratch scratch;
  Path folder = scratch / "run";
};

TEST_F(PlantedFault, InTheScan) { heap_named("0.06", Broken::kScan, 3000, "the scan", false); }

TEST_F(PlantedFault, InTheProposer) { heap_named("0.6", Broken::kProposer, 30'000, "the proposals", false); }

TEST_F(PlantedFault, InTheSlots) { heap_named("0.6", Broken::kSlots, 30'000, "the proposals", false); }

TEST_F(PlantedFault, InTheGeneralEngine) { heap_named("nim", Broken::kGeneral, 100, "the general engine", false); }

TEST_F(PlantedFault, InTheSearchOfAllSplits) { heap_named("grundy", Broken::kSearch, 2000, "the search", true); }

// These are wrong at the rare heaps alone, which only a check of every heap is sure to meet.
TEST_F(PlantedFault, InThePivots) {
  EXPECT_LT(heap_named("0.6", Broken::kPivots, 19'000, "the proposals", true), 40'000);
}

TEST_F(PlantedFault, InTheStencils) {
  EXPECT_LT(heap_named("0.6", Broken::kStencils, 19'000, "the proposals", true), 40'000);
}

// With no spot checks, only the full check stands between these faults and the checkpoint.
TEST_F(PlantedFault, StopsACheckedRunAtTheFirstWrongHeap) {
  const Game game = Game::parse("0.6");
  for (const Broken kernel : {Broken::kPivots, Broken::kProposer}) {
    std::filesystem::remove_all(folder);
    RunRequest options = small_run(19'000);
    options.verify = true;
    options.settings.threads = 2;
    options.settings.thresholds.always_propose = true;
    options.settings.thresholds.rung = Rung::kPlanes;
    options.settings.thresholds.spot_check_share = -1;
    const RunSummary before = extend_run(game, folder, options);
    const std::vector<Value> right = computed_values(game, 40'000);
    options.to = 40'000;
    options.verify.reset();
    broken = kernel;
    Heap heap = -1;
    try {
      extend_run(game, folder, options);
    } catch (const WrongValue& error) {
      heap = error.heap().value_or(-1);
      EXPECT_TRUE(std::string(error.what()).starts_with("the check fails: heap ")) << error.what();
    }
    EXPECT_TRUE(RunReader(folder).statistics() == before.statistics) << "more was committed";

    options.verify = false;
    options.to = heap;
    extend_run(game, folder, options);
    broken = Broken::kNone;
    RunReader unchecked(folder);
    const std::vector<Value> wrong = read_values(unchecked, {0, heap + 1});
    EXPECT_EQ(std::ranges::mismatch(wrong, right).in1 - wrong.begin(), heap);
  }
}

TEST_F(PlantedFault, InARecomputation) {
  extend_run(Game::parse("0.161"), folder, small_run(1'000'000, Keep::kWaypoints));
  RunReader reader(folder, {.thresholds = {.rung = Rung::kPlanes}});
  const Heap first = reader.stored().front().end;
  ASSERT_LT(first, 500'000);
  broken = Broken::kProposer;
  EXPECT_THROW(read_values(reader, {first, first + 10}), WrongValue);
}

TEST_F(PlantedFault, EndsTheProgramFromItsFirstHeapsWithNothingStored) {
  std::vector<std::string> words{"grundy", "run", "sub:1,3,4", "--to", "1000", "--no-period", "--out", folder};
  std::vector<char*> argv(words.size());
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  broken = Broken::kGeneral;
  testing::internal::CaptureStderr();
  const int code = run_command_line(static_cast<int>(argv.size()), argv.data());
  const std::string said = testing::internal::GetCapturedStderr();
  EXPECT_EQ(code, 1);
  EXPECT_TRUE(said.starts_with("grundy: heap ") && said.ends_with("nothing was saved\n")) << said;
  EXPECT_FALSE(is_run_folder(folder));
}

}  // namespace
}  // namespace grundy
