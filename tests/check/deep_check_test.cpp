// The check of one heap whose splits are read in pieces, against the definition.
#include <gtest/gtest.h>

#include <random>

#include "tests/check/computed.h"

namespace grundy {
namespace {

// Gives one short piece from each end of the parts.
class HeldSplits : public SplitSource {
 public:
  HeldSplits(std::span<const Value> values, Heap heap) : values_(values.begin(), values.begin() + heap) {}

  std::vector<SplitPiece> read(const Ranges& parts) override {
    const Range all = parts.front();
    std::vector<SplitPiece> pieces;
    for (const Range& range : joined({overlap(all, {0, all.first + 70}), overlap(all, {all.end - 33, all.end})})) {
      pieces.push_back({{range.first, std::span(values_).subspan(range.first, range.size())}, {0, values_}});
    }
    return pieces;
  }

 private:
  std::vector<Short> values_;
};

DeepCheck deep_check_of(const Computed& run) {
  return {.open = [&run](Heap heap) { return std::make_unique<HeldSplits>(run.values.held, heap); }, .plain_parts = 4};
}

TEST(DeepCheck, PassesOnlyTheValueOfTheDefinition) {
  std::mt19937 random(17);
  for (const char* code : {"grundy", "0.454", "0.7!6!", "0.06", "0.6[1]"}) {
    Computed run(code, 900);
    const OctalRules rules = as_octal(run.game).value_or(OctalRules{});
    for (Heap heap = 20; heap < 900; heap += 1 + static_cast<Heap>(random() % 9)) {
      const Value right = run.values.held[heap];
      for (const Value stated : {right + 1, right + 2, right / 2, static_cast<Value>(random() % 64), right}) {
        run.values.held[heap] = stated;
        EXPECT_EQ(deep_check_of(run).passes(rules, run.values, {heap, true}, 2, {}), stated == right)
            << code << ", heap " << heap << ": " << stated << " for " << right;
      }
    }
  }
}

TEST(DeepCheck, GoesOnFromItsNoteOnTheSameHeapAndValueOnly) {
  Computed run("grundy", 900);
  const OctalRules rules = as_octal(run.game).value_or(OctalRules{});
  DeepCheck check = deep_check_of(run);
  std::vector<SplitsLeft> notes;
  check.note = [&](const SplitsLeft& left) { notes.push_back(left); };
  EXPECT_THROW(check.passes(rules, run.values, {899, true}, 1, [&] { return notes.size() == 2; }), Interrupted);
  EXPECT_THROW(check.passes(rules, run.values, {899, true}, 1, [&] { return notes.size() == 3; }), Interrupted);
  check.begun = {notes.back()};
  EXPECT_TRUE(check.passes(rules, run.values, {899, true}, 1, {}));
  EXPECT_EQ(notes.size(), 5);  // 446 parts, 103 at a time

  run.values.held[899] -= 1;
  EXPECT_FALSE(check.passes(rules, run.values, {899, true}, 1, {}));
}

}  // namespace
}  // namespace grundy
