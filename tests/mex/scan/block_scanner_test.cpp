#include "kernels/mex/scan/block_scanner.h"

#include <gtest/gtest.h>

#include <random>

#include "kernels/mex/cost_model.h"
#include "tests/mex/reference.h"

namespace grundy {
namespace {

TEST(BlockScanner, AgreesWithTheSparseMethod) {
  constexpr Heap kSize = 6000;
  for (const char* code : {"grundy", "0.007", "0.06", "0.106", "0.0404004", "couples"}) {
    const OctalRules rules = rules_of(code);
    const SparseRun expected = sparse_run(rules, kSize);
    on_every_target([&](const std::string& target) {
      std::vector<ShortValue> values(kSize);
      Value largest = 0;
      BlockScanner scanner(rules);
      for (Heap heap = 0; heap < kSize;) {
        const Heap end = scanner.prove_block(values.data(), heap, kSize, largest, {});
        for (; heap < end; ++heap) largest = std::max<Value>(largest, values[heap]);
      }
      EXPECT_EQ(values, expected.values) << code << " on " << target;
    });
  }
}

TEST(BlockScanner, AgreesOnceItMarksUsefulParts) {
  constexpr Heap kFirst = 12'001;
  constexpr Heap kSize = 14'000;
  for (const char* code : {"grundy", "0.06", "0.64", "0.374"}) {
    const OctalRules rules = rules_of(code);
    const SparseRun expected = sparse_run(rules, kSize);
    ASSERT_TRUE(cost::scan_takes_useful_parts(kFirst, std::ssize(rules.leave_two), expected.largest)) << code;
    on_every_target([&](const std::string& target) {
      for (const int threads : {1, 2, 7}) {
        std::vector<ShortValue> values(expected.values.begin(), expected.values.begin() + kFirst);
        values.resize(kSize);
        BlockScanner scanner(rules);
        Crew::lead(threads, [&](Crew&) {
          for (Heap heap = kFirst; heap < kSize;) {
            heap = scanner.prove_block(values.data(), heap, kSize, expected.largest, {threads});
          }
        });
        EXPECT_EQ(values, expected.values) << code << " on " << target;
      }
    });
  }
}

// No game has such values so early. They need the filter's second lookup on every target.
TEST(BlockScanner, AgreesWithTheDefinitionOnLargeMadeUpValues) {
  constexpr Heap kFirst = 300'000;
  constexpr Heap kSize = kFirst + 150;
  constexpr Value kLargest = 20'000;
  const OctalRules rules = rules_of("0.164");
  ASSERT_TRUE(cost::scan_takes_useful_parts(kFirst, std::ssize(rules.leave_two), kLargest));
  std::mt19937 random(1);
  std::vector<ShortValue> expected(kFirst);
  for (ShortValue& value : expected) value = random() % (random() % 4 == 0 ? kLargest : 16'384);
  while (std::ssize(expected) < kSize) expected.push_back(next_by_definition(rules, expected));
  ASSERT_GT(*std::max_element(expected.begin() + kFirst, expected.end()), 16'384);

  on_every_target([&](const std::string& target) {
    std::vector<ShortValue> values(expected.begin(), expected.begin() + kFirst);
    values.resize(kSize);
    BlockScanner scanner(rules);
    for (Heap heap = kFirst; heap < kSize;) heap = scanner.prove_block(values.data(), heap, kSize, kLargest, {});
    EXPECT_EQ(values, expected) << target;
  });
}

}  // namespace
}  // namespace grundy
