#include "kernels/check/deep_check.h"

#include "grundy/errors.h"
#include "kernels/support/crew.h"

namespace grundy {
namespace {

bool piece_gives(const OctalRules& rules, Heap heap, const SplitPiece& piece, Value option) {
  return std::ranges::any_of(rules.leave_two, [&](Heap removed) {
    const Range parts = overlap(piece.small.heaps(), {1, largest_part(rules, heap, removed) + 1});
    if (parts.size() <= 0) return false;
    const Range others{heap - removed - parts.end + 1, heap - removed - parts.first + 1};
    if (overlap(others, piece.large.heaps()) != others) throw Error("some larger parts of a heap were not read");
    return splits_give(piece.small.at(parts.first), piece.large.at(others.end - 1), parts.size(),
                       static_cast<Short>(option));
  });
}

// False if a split gives the heap's own value.
bool try_pieces(const OctalRules& rules, std::span<const SplitPiece> pieces, int threads, SplitsLeft& left) {
  std::vector<Value> sought = left.lacking;
  if (left.doubt.own_value) sought.push_back(left.value);
  std::vector<std::uint8_t> given(pieces.size() * sought.size());
  parallel_for(threads, std::ssize(given), [&](std::int64_t i) {
    given[i] = piece_gives(rules, left.doubt.heap, pieces[i / sought.size()], sought[i % sought.size()]) ? 1 : 0;
  });
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i] == 0) continue;
    if (sought[i % sought.size()] == left.value) return false;
    std::erase(left.lacking, sought[i % sought.size()]);
  }
  for (const SplitPiece& piece : pieces) left.parts = difference(left.parts, {piece.small.heaps()});
  return true;
}

}  // namespace

bool DeepCheck::passes(const OctalRules& rules, ValueSource& values, Doubt doubt, int threads, const StopTest& stop) {
  if (!open || rules.leave_two.empty() || doubt.heap / 2 < plain_parts) return false;
  SplitsLeft left{doubt, value_at(values, doubt.heap), {{plain_parts, doubt.heap / 2 + 1}}, {}};
  const auto is_this = [&](const SplitsLeft& each) { return each.doubt == doubt && each.value == left.value; };
  if (const auto earlier = std::ranges::find_if(begun, is_this); earlier != begun.end()) {
    left = *earlier;
  } else {
    OptionSet options(left.value + 1);
    std::vector<Value> room;
    add_moves(rules, values, doubt.heap, {0, plain_parts}, options, room, stop);
    if (options.has(left.value)) return false;
    for (Value value = 0; value < left.value; ++value) {
      if (!options.has(value)) left.lacking.push_back(value);
    }
  }
  const std::unique_ptr<SplitSource> source = open(doubt.heap);
  while (!left.parts.empty() && (doubt.own_value || !left.lacking.empty())) {
    if (!try_pieces(rules, source->read(left.parts), threads, left)) return false;
    std::erase_if(begun, is_this);
    begun.push_back(left);
    if (note) note(left);
    if (stop && stop()) throw Interrupted();
  }
  return left.lacking.empty();
}

}  // namespace grundy
