// Statistics, retention and segments, on made-up values.
#include <algorithm>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "tests/workflow/store/scratch.h"
#include "workflow/store/value_store.h"

// HDF5 1.10 leaks an object header whose checksum it rejects, and these tests damage many.
extern "C" const char* __lsan_default_suppressions() { return "leak:libhdf5"; }

namespace grundy {
namespace {

// Values that pass a byte and then 16 bits, and fall back between.
std::vector<Value> widening_values(Heap size) {
  std::mt19937 random(1);
  std::vector<Value> values(size);
  for (Value& value : values) value = random() % 40;
  values[size / 3] = 256;
  values[size / 3 * 2] = 70'000;
  return values;
}

TEST(Statistics, AgreeWithCountingHeapByHeapHoweverTheyAreBatched) {
  std::vector<Value> values = widening_values(3 * kChunkHeaps + 5);
  values[1] = values[kChunkHeaps - 2] = 63;  // the first chunk is counted in pairs
  const Statistics whole = statistics_of(values);

  std::vector<Occurrences> counted(70'001);
  std::vector<std::vector<std::uint64_t>> rows(4);
  for (Heap heap = 0; heap < std::ssize(values); ++heap) {
    Occurrences& where = counted[values[heap]];
    if (where.count[heap & 1]++ == 0) where.first[heap & 1] = heap;
    where.last[heap & 1] = heap;
    auto& row = rows[heap >> 16];
    row.resize(std::max<std::size_t>(row.size(), (values[heap] >> 7) + 1));
    ++row[values[heap] >> 7];
  }
  EXPECT_TRUE(whole.values == counted);
  EXPECT_TRUE(whole.ranges == (RangeHistograms{16, 7, rows}));
  EXPECT_EQ(whole.max_heap(), std::ssize(values) / 3 * 2);
  EXPECT_EQ(whole.signature, extend_signature(0, values));
  ASSERT_EQ(whole.signatures.size(), 18);
  for (int k = 0; k < 18; ++k) EXPECT_EQ(whole.signatures[k], extend_signature(0, {values.data(), (1U << k) + 1}));

  std::mt19937 random(2);
  Statistics pieces;
  for (Heap most = 1; pieces.size < whole.size; most = most * 3 / 2 + 1) {
    pieces.append({&values[pieces.size], std::min<std::size_t>(1 + random() % most, whole.size - pieces.size)});
  }
  EXPECT_TRUE(pieces == whole);
}

TEST(Statistics, CountPast32BitsInBoundedRows) {
  const std::vector<Value> ones(kChunkHeaps, 1);
  Statistics statistics;
  statistics.size = (Heap{1} << 33) - 1;
  statistics.ranges.rows = {{0, static_cast<std::uint64_t>(statistics.size)}};
  statistics.values = {{}, {{1ULL << 32, (1ULL << 32) - 1}, {0, 1}, {statistics.size - 1, statistics.size - 2}}};
  statistics.append(ones);
  EXPECT_EQ(statistics.values[1].total(), statistics.size);
  EXPECT_EQ(statistics.values[1].last_heap(), statistics.size - 1);
  EXPECT_EQ(statistics.ranges.heap_shift, 24);
  EXPECT_EQ(statistics.ranges.rows.size(), 513);
  EXPECT_EQ(statistics.signatures.size(), 1);  // that of 2^33

  // CRC-32's polynomial is primitive, so a shift by 2^32 - 1 values changes nothing.
  EXPECT_EQ(join_signatures(0x12345678, 0, (Heap{1} << 32) - 1), 0x12345678);
  EXPECT_EQ(join_signatures(0x12345678, 0, Heap{1} << 40), join_signatures(0x12345678, 0, 1 << 8));
}

TEST(Chunks, EveryShapeOfChunkComesBack) {
  std::mt19937 random(4);
  std::vector<Value> values(kChunkHeaps);
  std::vector<Value> decoded(kChunkHeaps);
  for (int round = 0; round < 60; ++round) {
    // From two values to hundreds, and so skewed that the longest codes must be cut.
    std::geometric_distribution<Value> skewed(0.9 / (1 + round * round / 4.0));
    const Heap first = round % 3 == 0 ? random() % kChunkHeaps : 0;
    std::ranges::fill(values, 0);
    std::generate(values.begin() + first, values.end(), [&] { return round == 1 ? random() % 2 : skewed(random); });
    const PackedChunk packed = encode_chunk({first, std::span(values).subspan(first)}, Element::kUint8);
    ASSERT_TRUE(decode_chunk(packed.bytes, packed.element, decoded) && decoded == values) << round;
  }
}

TEST(Chunks, ValuesThatTheSampleMissesAreKept) {
  std::mt19937 random(6);
  std::vector<Value> decoded(kChunkHeaps);
  for (Heap place = 0; place < 600; place += 50) {
    std::vector<Value> values(kChunkHeaps);
    for (Value& value : values) value = random() % 4;
    values[place] = 255;
    values[place + 1] = 100;
    ASSERT_TRUE(decode_chunk(encode_chunk({0, values}, Element::kUint8).bytes, Element::kUint8, decoded));
    EXPECT_EQ(decoded, values) << place;
  }
}

TEST(Chunks, RandomValuesTakeTheirEntropyAndAPeriodFarLess) {
  std::mt19937 random(5);
  std::vector<Value> values(kChunkHeaps);
  for (Value& value : values) value = random() % 16;
  const auto bits = [&] { return 8.0 * encode_chunk({0, values}, Element::kUint16).bytes.size() / kChunkHeaps; };
  EXPECT_LT(bits(), 4.15);
  for (Heap heap = 149; heap < kChunkHeaps; ++heap) values[heap] = values[heap - 149];
  EXPECT_LT(bits(), 0.2);
}

TEST(Retention, AStoredWindowIsNoLongerThanThePrefix) {
  EXPECT_EQ(needed_to_resume(state_to_store({1000, std::nullopt, 100, 700, 50})), (Ranges{{0, 100}, {900, 1000}}));
  EXPECT_EQ(needed_to_resume(state_to_store({1000, std::nullopt, 100, 920, 50})), (Ranges{{0, 100}, {920, 1000}}));
  EXPECT_EQ(needed_to_resume(state_to_store({1000, std::nullopt, 0, 0, 50})), (Ranges{{0, 1000}}));
}

TEST(Retention, RangeArithmetic) {
  const Ranges some = joined({{8, 12}, {0, 3}, {3, 5}, {6, 6}, {9, 10}});
  EXPECT_EQ(some, (Ranges{{0, 5}, {8, 12}}));
  EXPECT_EQ(intersection(some, {{4, 9}, {11, 20}}), (Ranges{{4, 5}, {8, 9}, {11, 12}}));
  EXPECT_EQ(difference(some, {{0, 1}, {4, 9}}), (Ranges{{1, 4}, {9, 12}}));
  EXPECT_EQ(difference(some, {}), some);
}

TEST(Retention, WaypointsAreFewAndThoseOfALongerRunWereStoredOnTheWay) {
  for (const Heap length : {15'000, 48'400'000}) {
    Ranges before;
    Heap before_size = 0;
    for (Heap size = 1'000'000; size < kMaxHeap / 2; size += size / 3) {
      const WaypointGrid grid({size, std::nullopt, length, size - length, length});
      const Ranges waypoints = grid.below(size);
      EXPECT_TRUE(difference(intersection(waypoints, {{0, before_size}}), before).empty());
      EXPECT_LE(waypoints.size(), 513);
      EXPECT_TRUE(size < Heap{1} << 41 || waypoints.size() >= 256);
      Heap heaps = 0;
      for (const Range& waypoint : waypoints) heaps += waypoint.size();
      EXPECT_LE(heaps, size / 128);
      if (!waypoints.empty()) {
        const Range first = waypoints.front();
        EXPECT_TRUE(grid.contains(first.first) && !grid.contains(first.first - 1));
        EXPECT_TRUE(first.end == size || (first.size() >= length && !grid.contains(first.end)));
      }
      before = waypoints;
      before_size = size;
    }
  }
}

TEST(Retention, AYearOfCheckpointsLeavesFewFilesAndRewritesLittle) {
  constexpr std::uint64_t kCheckpoints = 365 * 24 * 12;
  std::vector<std::uint64_t> sizes;
  std::uint64_t rewritten = 0;
  for (std::uint64_t checkpoint = 0; checkpoint < kCheckpoints; ++checkpoint) {
    sizes.push_back(1);
    if (const Range places = choose_merge(sizes, kMostSegments); places.size() > 0) {
      rewritten += sizes[places.first] = std::reduce(sizes.begin() + places.first, sizes.begin() + places.end);
      sizes.erase(sizes.begin() + places.first + 1, sizes.begin() + places.end);
    }
    ASSERT_LE(sizes.size(), kMostSegments);
  }
  EXPECT_LE(rewritten, 8 * kCheckpoints);
  RecordProperty("rewrites", static_cast<int>(rewritten / kCheckpoints));
}

TEST(Retention, NoMergeIsLargerThanTheBound) {
  constexpr std::uint64_t kCheckpointBytes = std::uint64_t{1} << 28;
  constexpr std::uint64_t kCheckpoints = 4000;
  std::vector<std::uint64_t> sizes;
  for (std::uint64_t checkpoint = 0; checkpoint < kCheckpoints; ++checkpoint) {
    sizes.push_back(kCheckpointBytes);
    if (const Range places = choose_merge(sizes, 8); places.size() > 0) {
      sizes[places.first] = std::reduce(sizes.begin() + places.first, sizes.begin() + places.end);
      sizes.erase(sizes.begin() + places.first + 1, sizes.begin() + places.end);
    }
  }
  EXPECT_LE(std::ranges::max(sizes), kLargestMergeBytes);
  EXPECT_LE(sizes.size(), 8 + 3 * kCheckpoints * kCheckpointBytes / kLargestMergeBytes);
}

class SegmentsTest : public testing::Test {
 protected:
  SegmentsTest() { make_folder(folder); }

  // All chunks are prepared before any is added, as in a sequence.
  void feed(Range heaps) {
    std::vector<Sink::Update> steps;
    for (; heaps.size() > 0; heaps.first = first_chunk_of(heaps).end) {
      steps.push_back(
          store.prepare({heaps.first, std::span(values).subspan(heaps.first, first_chunk_of(heaps).size())}));
    }
    for (const Sink::Update& step : steps) step();
  }
  std::vector<Value> expected(Range heaps) const { return {values.begin() + heaps.first, values.begin() + heaps.end}; }

  Scratch scratch;
  Path folder = scratch / "run";
  std::vector<Value> values = widening_values(6 * kChunkHeaps);
  Range all{0, std::ssize(values)};
  Layout layout{"test", 1, {}, {}};
  SegmentReader reader{folder, layout};
  ValueStore store{folder, layout, reader, Keep::kAll, 1};
};

TEST_F(SegmentsTest, ValuesSurviveWideningMergingAndTrimming) {
  Heap size = 0;
  for (const Heap end : {Heap{1}, Heap{1000}, kChunkHeaps, 4 * kChunkHeaps + 7, 4 * kChunkHeaps + 9, all.end}) {
    feed({std::exchange(size, end), end});
    EXPECT_TRUE(read_values(reader, {0, size}) == expected({0, size}));  // before it is sealed
    store.seal({{0, size}});
  }
  EXPECT_FALSE(store.tidy(1, {}, [] { return true; }));
  EXPECT_EQ(layout.segments.size(), 6);
  EXPECT_TRUE(store.tidy(1, {}, [] { return false; }));
  EXPECT_LE(layout.segments.size(), 2);
  EXPECT_LE(layout.pieces.size(), 4);
  SegmentReader merged(folder, layout);
  EXPECT_TRUE(read_values(merged, all) == values);

  const Ranges wanted{{0, 10}, {20, kChunkHeaps + 3}, {all.end - 5, all.end}};
  store.seal(wanted);
  EXPECT_TRUE(store.tidy(kMostSegments, {}, [] { return false; }));
  Heap written = 0;
  for (const Segment& segment : layout.segments) written += segment.heaps;
  EXPECT_EQ(written, kChunkHeaps - 2);
  SegmentReader trimmed(folder, layout);
  EXPECT_EQ(trimmed.stored(), wanted);
  for (const Range& heaps : wanted) EXPECT_TRUE(read_values(trimmed, heaps) == expected(heaps));
  EXPECT_THROW(read_values(trimmed, {5, 15}), Error);
}

TEST_F(SegmentsTest, AFileTooLargeToCheckWholeNeverGivesAWrongValue) {
  const Range heaps{kChunkHeaps - 300, kChunkHeaps + 300};
  feed(heaps);
  store.seal({heaps});
  const Path path = folder / segment_name(1);
  const std::string sound = read_file(path).value_or("");
  int refused = 0;
  for (std::size_t place = 0; place < sound.size(); place += 3) {
    std::string flipped = sound;
    flipped[place] = static_cast<char>(flipped[place] ^ (1 << (place % 8)));
    write_file_start(path, flipped);
    SegmentReader unchecked(folder, layout, 0);
    try {
      EXPECT_TRUE(read_values(unchecked, heaps) == expected(heaps)) << place;
    } catch (const DamagedFile&) {
      ++refused;
    }
    EXPECT_THROW(unchecked.check_whole(layout.segments[0]), DamagedFile);
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace grundy
