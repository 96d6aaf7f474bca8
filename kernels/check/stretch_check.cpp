#include "kernels/check/stretch_check.h"

#include <cstring>
#include <numeric>

namespace grundy {
namespace {

constexpr Heap kMostTaskHeaps = Heap{1} << 19;
constexpr Heap kMostPivotDistance = Heap{1} << 17;

Heap rounded_up(Heap number, Heap unit) { return (number + unit - 1) / unit * unit; }

bool is_taken_whole(const OctalRules& rules, Heap heap) {
  return heap >= rules.leave_none_from.value_or(heap + 1) || std::ranges::binary_search(rules.leave_none, heap);
}

void close_bit(OpenRow& row, Heap place) { row.bytes[place / 8] &= ~(1 << place % 8); }
void open_bit(OpenRow& row, Heap place) { row.bytes[place / 8] |= 1 << place % 8; }

}  // namespace

StretchCheck::StretchCheck(const Scene& scene, const Hints& hints, Guide* guide, FarHeaps& far,
                           const FarHeaps::Opener& open)
    : scene_(scene),
      rules_(scene.rules),
      hints_(hints),
      guide_(guide),
      task_heaps_(rounded_up(std::clamp<Heap>(hints.task_heaps, 1, kMostTaskHeaps), kRowHeaps)),
      on_planes_(!hints.pivots.empty() && scene.largest < ValuePlanes::kMost && !rules_.leave_two.empty()),
      terms_(scene, hints.scores, on_planes_ ? 0 : hints.marked_rare, far, open) {
  if (on_planes_) {
    place_pivots();
  } else if (!rules_.leave_two.empty()) {
    cut_stencils();
    for (const Heap part : hints.marked_parts) {
      const MoveHint move{part, rules_.leave_two.back()};
      if (part == 0 || !is_legal(move, scene.heaps.first)) continue;
      marked_splits_.push_back({scene.held.at(scene.heaps.first - move.removed - part), *scene.held.at(part)});
    }
  }
}

// Whether this heap and every later one has the move, and may use it as a witness.
bool StretchCheck::is_legal(MoveHint move, Heap heap) const {
  if (move.part == 0) return move.removed < heap && std::ranges::binary_search(rules_.leave_one, move.removed);
  return move.part > 0 && move.part <= scene_.depth && std::ranges::binary_search(rules_.leave_two, move.removed) &&
         move.part <= largest_part(rules_, heap, move.removed);
}

void StretchCheck::place_pivots() {
  const Heap first = scene_.heaps.first;
  const Heap most =
      std::min(kMostPivotDistance, first - scene_.held.oldest()) / ValuePlanes::kUnit * ValuePlanes::kUnit;
  const auto usable = [&](MoveHint move) { return is_legal(move, first) && move.part + move.removed <= most; };
  pivots_.resize(rounded_up(scene_.largest + 1, 16));
  const std::span hinted = std::span(hints_.pivots).first(std::min(pivots_.size(), hints_.pivots.size()));
  for (const std::vector<MoveHint>& moves : hinted) {
    for (const MoveHint move : moves)
      planes_.depth = std::max(planes_.depth, usable(move) ? move.part + move.removed : 0);
  }
  planes_.count = pivots_.size();
  planes_.depth = rounded_up(planes_.depth, ValuePlanes::kUnit);
  planes_.length = rounded_up(std::min(task_heaps_, scene_.heaps.size()), ValuePlanes::kUnit);
  // It is an odd number of lines, so that the planes share no cache sets.
  planes_.stride = (planes_.depth + planes_.length) / 8 + 64;

  for (Value value = 0; value < hinted.size(); ++value) {
    for (const MoveHint move : hinted[value]) {
      if (!usable(move)) continue;
      const Value other = value ^ (move.part == 0 ? 0 : *scene_.held.at(move.part));
      const Heap distance = move.part + move.removed;
      if (other < planes_.count)
        pivots_[value][distance % 8].push_back(static_cast<std::int32_t>(other * planes_.stride - distance / 8));
    }
  }
}

void StretchCheck::cut_stencils() {
  // Every part of a stencil lies within the depth, and below every larger part that the stencil is laid against.
  const Heap most = std::min(scene_.depth, (scene_.heaps.first - kRowHeaps) / 2) - 2 * kRowHeaps;
  stencils_.reserve(hints_.stencils.size());
  for (const auto [distance, value] : hints_.stencils) {
    if (distance < 1 || distance > most || value >= kNoHeap) continue;
    std::array<std::uint8_t, 2 * kRowHeaps> flags{};
    for (const Heap removed : rules_.leave_two) {
      const Range parts = overlap({distance - removed, distance - removed + 2 * kRowHeaps}, {1, kMaxHeap});
      const Short* const values = scene_.held.at(0);
      for (Heap part = parts.first; part < parts.end; ++part) {
        flags[part + removed - distance] |= values[part] == static_cast<Short>(value) ? 1 : 0;
      }
    }
    std::array<std::uint64_t, 2 * kRowHeaps / 64 + 1> bits{};
    for (int at = 0; const std::uint64_t eight : std::bit_cast<std::array<std::uint64_t, flags.size() / 8>>(flags)) {
      bits[at / 64] |= std::uint64_t{gather_flags(eight)} << at % 64;
      at += 8;
    }
    SplitStencil& stencil = stencils_.emplace_back(SplitStencil{{}, distance, static_cast<Short>(value)});
    for (int shift = 0; shift < 8; ++shift) {
      for (std::size_t word = 0; word + 1 < bits.size(); ++word) {
        const std::uint64_t gaps = ~(bits[word] >> shift | bits[word + 1] << 1 << (63 - shift));
        std::memcpy(&stencil.gaps[shift][8 * word], &gaps, sizeof gaps);
      }
    }
  }
}

std::vector<Doubt> StretchCheck::run(Heap task) const {
  const Heap first = scene_.heaps.first + task * task_heaps_;
  const Range heaps = overlap(scene_.heaps, {first, first + task_heaps_});
  std::vector<Doubt> doubts;
  check_own_values(heaps, doubts);
  if (on_planes_) check_on_planes(heaps, doubts);
  for (Heap block = first; !on_planes_ && block < heaps.end; block += kRowHeaps) {
    check_on_rows(overlap(heaps, {block, block + kRowHeaps}), doubts);
  }
  return doubts;
}

// Tries every move that could give the option, but no split deeper than `depth` unless it has a rare part.
bool StretchCheck::has_option(Heap heap, Short option, Heap depth) const {
  if (option == 0 && is_taken_whole(rules_, heap)) return true;
  if (scene_.needs_rare_part(heap, option)) return terms_.give(heap, option);
  for (const Heap removed : rules_.leave_one) {
    if (removed < heap && *scene_.held.at(heap - removed) == option) return true;
  }
  for (Heap first = 1, end = 0; first <= std::min(depth, heap / 2); first = end) {
    end = std::min(2 * first + 1023, depth + 1);
    for (const Heap removed : rules_.leave_two) {
      const Heap count = std::min(end, largest_part(rules_, heap, removed) + 1) - first;
      if (count > 0 && splits_give(scene_.held.at(first), scene_.held.at(heap - removed - first), count, option))
        return true;
    }
  }
  return false;
}

void StretchCheck::check_own_values(Range heaps, std::vector<Doubt>& doubts) const {
  const HeldHeaps& held = scene_.held;
  const Heap first = scene_.heaps.first;
  const Range places{heaps.first - first, heaps.end - first};
  std::vector<Heap> found;
  terms_.find_own(heaps, found);

  // Without a sparse space every split counts. Going past the middle of some heaps can only raise a false doubt.
  if (!scene_.classes) {
    for (const Heap removed : rules_.leave_two) {
      find_own_by_splits(held.at(1), heaps.end / 2, held.at(first - removed - 1), held.at(first), places, found);
    }
  }
  for (const Heap place : found) doubts.push_back({first + place, true});

  // Any split may give a rare value.
  for (const auto [heap, value] : parts_among(scene_.rare, heaps)) {
    if (!held.whole() || has_option(heap, value, heap)) doubts.push_back({heap, true});
  }
  for (Heap heap = heaps.first; heap < heaps.end && (rules_.leave_none_from || heap <= rules_.last_digit); ++heap) {
    if (*held.at(heap) == 0 && is_taken_whole(rules_, heap)) doubts.push_back({heap, true});
  }
}

void StretchCheck::check_on_planes(Range heaps, std::vector<Doubt>& doubts) const {
  thread_local AlignedVector<std::uint64_t> words;
  words.resize(planes_.count * planes_.stride / sizeof(std::uint64_t));
  ValuePlanes planes = planes_;
  planes.origin = reinterpret_cast<std::uint8_t*>(words.data()) + planes.depth / 8;
  draw_planes(scene_.held.at(heaps.first), heaps.size(), planes);
  thread_local std::vector<std::vector<BlockOption>> lacking;
  lacking.resize(planes.length / kRowHeaps);
  for (std::vector<BlockOption>& some : lacking) some.clear();
  sift_by_pivots(planes, pivots_, lacking);
  Heap searches = 0;
  for (Heap first = heaps.first; std::vector<BlockOption> & some : lacking) {
    if (!some.empty()) terms_.strike(first, some);
    searches += std::ssize(some);
    for (const auto [place, value] : some) {
      if (!has_option(first + place, value, scene_.depth)) doubts.push_back({first + place, false});
    }
    first += kRowHeaps;
  }
  searches_ += searches;
}

void StretchCheck::check_on_rows(Range block, std::vector<Doubt>& doubts) const {
  const std::span values(scene_.held.at(block.first), block.size());
  const Short count = std::ranges::max(values);
  thread_local std::vector<OpenRow> storage;
  storage.assign(count + kSpareOpenRows, {});
  const std::span rows = std::span(storage).first(count);
  for (Heap place = 0; place < block.size(); ++place) {
    if (values[place] > 0) open_bit(rows[values[place] - 1], place);
  }
  for (Heap value = count - 2; value >= 0; --value) {
    for (std::size_t byte = 0; byte < sizeof(OpenRow); ++byte) rows[value].bytes[byte] |= rows[value + 1].bytes[byte];
  }

  if (scene_.classes || rules_.leave_two.empty()) close_by_terms(block, rows);
  if (!rules_.leave_two.empty()) close_by_splits(block, rows);
  for (Short value = 0; value < count; ++value) {
    for_each_open(rows[value], [&](Heap place) {
      if (!has_option(block.first + place, value, scene_.depth)) doubts.push_back({block.first + place, false});
    });
  }
}

// The first terms are tried for all values, and the others only for those that a heap still wants.
void StretchCheck::close_by_terms(Range block, std::span<OpenRow> rows) const {
  // Two equal rare parts give 0, and the rules may forbid that split. So such a game gets no 0 from the marks.
  std::vector<Short> values;
  for (Short value = rules_.unequal ? 1 : 0; value < static_cast<Short>(rows.size()); ++value) {
    if (scene_.needs_rare_part(0, value) || scene_.needs_rare_part(1, value)) values.push_back(value);
  }
  terms_.mark(block.first, values, rows.data());

  thread_local std::vector<BlockOption> lacking;
  lacking.clear();
  for (const Short value : values) {
    // Under a phase the value is common at every other heap, and stays open at the rest.
    const int at_even = scene_.needs_rare_part(block.first, value) ? 0x55 : 0;
    const int common = at_even | (scene_.needs_rare_part(block.first + 1, value) ? 0xAA : 0);
    OpenRow wanted = rows[value];
    for (auto& byte : wanted.bytes) byte &= common;
    for (auto& byte : rows[value].bytes) byte &= ~common;
    for_each_open(wanted, [&](Heap heap) { lacking.push_back({static_cast<Short>(heap), value}); });
  }
  terms_.strike(block.first, lacking);
  for (const auto [heap, value] : lacking) open_bit(rows[value], heap);
}

void StretchCheck::close_by_splits(Range block, std::span<OpenRow> rows) const {
  if (!marked_splits_.empty()) {
    std::vector<Short> values(rows.size());
    std::iota(values.begin(), values.end(), 0);
    mark_moves(marked_splits_, shifts_of_removals(rules_), block.first - scene_.heaps.first, values, rows.data());
  }
  const HeldHeaps& held = scene_.held;
  for (std::size_t done = 0, stage = 0; done < stencils_.size(); done += stage) {
    stage = std::min(std::max(done / 3, rows.size() / 8 + 8), stencils_.size() - done);
    if (static_cast<double>(count_open(rows)) <= hints_.open_per_stencil * static_cast<double>(stage)) break;
    stamp_stencils(std::span(stencils_).subspan(done, stage), held.at(block.first), rows.data(), rows.size());
  }
  if (guide_ == nullptr) return;
  // A load waits for the addresses of earlier stores, so all the options are found before any is closed.
  thread_local std::vector<BlockOption> given;
  given.clear();
  for (const auto [heap, part] : guide_->search(scene_, block.first, rows)) {
    if (!block.contains(heap) || part < 1 || part > scene_.depth) continue;
    for (const Heap removed : rules_.leave_two) {
      if (part > largest_part(rules_, heap, removed)) continue;
      given.push_back({static_cast<Short>(heap - block.first),
                       static_cast<Short>(*held.at(part) ^ *held.at(heap - removed - part))});
    }
  }
  for (const auto [place, value] : given) {
    if (value < rows.size()) close_bit(rows[value], place);
  }
}

}  // namespace grundy
