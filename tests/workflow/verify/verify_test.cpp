// Runs with one wrong value, written as any run is, so that every checksum and the summary agree with it.
#include "workflow/verify/verify.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <random>

#include "tests/period/held_values.h"
#include "workflow/cluster/link.h"
#include "workflow/store/run_folder.h"
#include "workflow/store/value_store.h"
#include "workflow/verify/ledger.h"

namespace grundy {
namespace {

constexpr Heap kSize = 6000;

class Planted : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder); }

  // With `honest_summary` the statistics are those of the true values. A run that is there keeps its identity.
  void plant(const char* code, Heap heap, bool honest_summary = false) {
    Sequence sequence(Game::parse(code));
    sequence.extend_to(kSize);
    HeldValues values(sequence, kSize);
    RunFolder run(folder, sequence.game(), [](const std::string&) {});
    Index& index = run.index();
    Statistics& statistics = index.summary.statistics;
    statistics = {};
    if (honest_summary) statistics.append(values.held);
    if (heap >= 0) values.held[heap] = values.held[heap] == 1 ? 2 : 1;
    if (!honest_summary) statistics.append(values.held);
    index.summary.state = sequence.state();
    index.summary.state.largest = statistics.max_value();
    index.layout.pieces.clear();
    index.layout.segments.clear();
    ValueStore store(folder, index.layout, run.reader(), Keep::kAll, 1);
    store.fill({{0, kSize}}, values);
    store.seal({{0, kSize}});
    run.commit();
  }

  Verdict verify(bool full, std::int64_t samples = 0, Range heaps = {0, kSize}) const {
    VerifyRequest request;
    request.folder = folder;
    request.full = full;
    request.samples = samples;
    request.from = heaps.first;
    request.to = heaps.end - 1;
    request.settings.threads = 2;
    Team team(nullptr);
    return verify_run(request, team);
  }

  Path folder = Path(testing::TempDir()) / ("grundy-planted-" + std::to_string(::getpid()));
};

TEST_F(Planted, OnlyRecomputingFindsIt) {
  for (const auto& [code, heap] : {std::pair{"grundy", 4321}, {"0.106", 5999}, {"0.06", 17}}) {
    TearDown();
    plant(code, heap);
    EXPECT_FALSE(verify(false).failure);
    EXPECT_EQ(verify(true).wrong_heap, heap);
    EXPECT_EQ(verify(true).wrong_heap, heap);  // nothing that it recorded hides the heap
    EXPECT_EQ(verify(false, kSize).wrong_heap, heap);
    EXPECT_EQ(verify(false, 1, {heap, heap + 1}).wrong_heap, heap);
    EXPECT_FALSE(verify(true, 0, {0, heap}).failure);
  }
}

TEST_F(Planted, TheSummaryBetraysItAndAFullCheckNamesIt) {
  plant("grundy", 3000, true);
  EXPECT_NE(verify(false).failure.value_or("").find("signature"), std::string::npos);
  EXPECT_EQ(verify(true).wrong_heap, 3000);
}

TEST_F(Planted, AnEarlierCheckDoesNotVouchForChangedValues) {
  plant("grundy", -1);
  EXPECT_FALSE(verify(true).failure);
  plant("grundy", 3000);
  EXPECT_EQ(verify(true).wrong_heap, 3000);
}

TEST(Ledger, PiecesMustJoin) {
  Ledger ledger;
  ledger.add({{{20, 30}, 0, 2, 3}, "1"});
  ledger.add({{{0, 10}, 0, 0, 1}, "1"});
  EXPECT_EQ(ledger.gaps({5, 40}), (std::vector<Range>{{10, 20}, {30, 40}}));
  EXPECT_THROW(ledger.add({{{10, 20}, 0, 9, 2}, "1"}), Refuted);
  EXPECT_THROW(ledger.add({{{10, 20}, 0, 1, 9}, "1"}), Refuted);
  ledger.add({{{10, 20}, 0, 1, 2}, "1"});
  ledger.add({{{30, 40}, 0, 3, 4}, "2"});
  EXPECT_EQ(ledger.entries.size(), 2U);  // one for each version
  EXPECT_TRUE(ledger.gaps({0, 40}).empty());
}

TEST(Ledger, CutsAPartOnlyWhereAllItsValuesAreAtHandAndUnchanged) {
  struct Partly : Archive {
    std::vector<Value> all{3, 1, 4, 1, 5, 9, 2, 6};
    Ranges held{{1, 8}};
    void read(Heap first, std::span<Value> values) override { std::copy_n(&all[first], values.size(), values.begin()); }
    Ranges stored() const override { return held; }
    SignedRange part(Range heaps) const {
      return {heaps, checksum(0, std::span(all).subspan(heaps.first, heaps.size()))};
    }
  } values;
  Ledger ledger;
  ledger.add({{{0, 8}, values.part({0, 8}).signature, 0, 0}, "1"});
  const std::vector<SignedRange>& parts = ledger.entries.front().parts;
  ledger.cut(3, values);
  EXPECT_EQ(parts, std::vector{values.part({0, 8})});
  values.held = {{0, 8}};
  for (const Heap heap : {3, 0, 8, 3, 6, 2}) ledger.cut(heap, values);
  EXPECT_EQ(parts, (std::vector{values.part({0, 2}), values.part({2, 3}), values.part({3, 6}), values.part({6, 8})}));
  Ledger of_all_values = ledger;
  of_all_values.fit_parts({{0, 8}});
  EXPECT_EQ(of_all_values.entries.front().parts, std::vector{values.part({0, 8})});
  ledger.entries.front().tally.emplace(0);
  ledger.fit_parts({{0, 7}});
  EXPECT_EQ(parts, (std::vector{values.part({0, 2}), values.part({2, 6}), values.part({6, 8})}));
  values.all[0] = 7;
  EXPECT_THROW(ledger.cut(1, values), WrongValue);
}

// The values pass 1,024 and the heaps 2^26, so both scales of the histograms by range have changed.
TEST(Tally, OfAnyPiecesGivesTheStatisticsOfTheWholeAndNoOthers) {
  std::mt19937 random(1);
  std::vector<Value> values(1'000'003);
  for (Value& value : values) value = random() % 2500;
  Statistics statistics;
  Tally whole(0);
  while (statistics.size <= Heap{1} << 26) {
    const std::span piece = std::span(values).first(statistics.size < 100 ? 7 : random() % values.size() + 1);
    Tally tally(statistics.size);
    tally.append(piece);
    whole.append(Tally::parse(tally.range(), tally.text()));
    statistics.append(piece);
  }
  ASSERT_TRUE(statistics.ranges.heap_shift > 16 && statistics.ranges.value_shift > 0);
  EXPECT_TRUE(whole.gives(statistics));
  std::swap(statistics.ranges.rows[3], statistics.ranges.rows[4]);
  EXPECT_FALSE(whole.gives(statistics));
  EXPECT_THROW(Tally::parse(whole.range(), whole.text() + " 1"), Error);
}

}  // namespace
}  // namespace grundy
