#include "kernels/mex/scan/block_scanner.h"

#include <gtest/gtest.h>

#include "tests/mex/reference.h"

namespace grundy {
namespace {

TEST(BlockScanner, AgreesWithTheSparseMethod) {
  constexpr Heap kSize = 6000;
  for (const char* code : {"grundy", "0.007", "0.06", "0.106", "0.0404004", "couples"}) {
    const OctalRules rules = rules_of(code);
    const SparseRun expected = sparse_run(rules, kSize);
    on_every_target([&](const std::string& target) {
      for (const bool use_rare : {false, true}) {
        std::vector<ShortValue> values(kSize);
        RareList rare{expected.rare.mask, {}, {}};
        Value largest = 0;
        BlockScanner scanner(rules);
        Crew crew;
        for (Heap heap = 0; heap < kSize;) {
          const Heap end = scanner.prove_block(values.data(), heap, kSize, largest, use_rare ? &rare : nullptr, crew);
          for (; heap < end; ++heap) {
            largest = std::max<Value>(largest, values[heap]);
            rare.note(heap, values[heap]);
          }
        }
        EXPECT_EQ(values, expected.values) << code << " on " << target;
      }
    });
  }
}

}  // namespace
}  // namespace grundy
