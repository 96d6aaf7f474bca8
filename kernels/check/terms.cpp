#include "kernels/check/terms.h"

#include <numeric>
#include <utility>

namespace grundy {
namespace {

// Which low bits of a value stay in place when it is cut to a byte. The bit above them is dropped. Nothing if that
// could make two of the options equal.
std::optional<Short> bits_to_keep(const Scene& scene, const Ranges& sources) {
  if (scene.largest < 256) return 255;

  // If the other parts are all common, so are the options. Two common values never differ in one bit of the mask alone.
  const bool all_common =
      std::ranges::all_of(sources, [&](Range heaps) { return parts_among(scene.rare, heaps).empty(); });
  const Classes classes = scene.classes.value_or(Classes{});
  if (scene.largest >= 512 || !all_common || classes.phase || classes.mask % 512 == 0) return std::nullopt;
  return (1 << std::countr_zero(classes.mask)) - 1;
}

}  // namespace

std::vector<Heap> shifts_of_removals(const OctalRules& rules) {
  std::vector<Heap> shifts{0};
  for (const Heap removed : rules.leave_two) {
    const Heap shift = rules.leave_two.back() - removed;
    if (shift > 0 && shift < kMostShift) shifts.push_back(shift);
  }
  return shifts;
}

StretchTerms::StretchTerms(const Scene& scene, std::span<const std::int64_t> scores, Heap marked, FarHeaps& far,
                           const FarHeaps::Opener& open)
    : scene_(scene), shifts_(shifts_of_removals(scene.rules)) {
  const auto [first, end] = scene.heaps;
  const std::vector<Term> terms = list(scores, marked);
  std::vector<Range> in_window;
  std::vector<Range> outside;
  const auto is_outside = [&](Heap distance) { return scene.heaps.first - distance < scene.held.oldest(); };
  for (const Term& term : terms)
    (is_outside(term.distance) ? outside : in_window).push_back({first - term.distance, end - term.distance});
  far.hold(joined(outside), scene.held, open);
  for (const auto [distance, value] : terms) {
    moves_.push_back({is_outside(distance) ? far.at(first - distance) : scene.held.at(first - distance), value});
  }
  for (const Heap place : marked_places_) marked_.push_back(moves_[place]);

  // The scene says nothing of how large the values outside the window are.
  if (outside.empty()) copy_as_bytes(terms, joined(std::move(in_window)));
}

// In the order of the scores. A move is left out only if no heap of the stretch has it.
std::vector<StretchTerms::Term> StretchTerms::list(std::span<const std::int64_t> scores, Heap marked) {
  const OctalRules& rules = scene_.rules;
  std::vector<std::size_t> order(scene_.rare.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return i < scores.size() ? scores[i] : 0; });

  // Within stages of growing length the parts ascend, so that the values that they read stream.
  marked = std::clamp<Heap>(marked, 0, std::ssize(order));
  for (Heap done = 0, stage = 0; done < std::ssize(order); done += stage) {
    stage = done < marked ? marked : std::min(done / 4 + 32, std::ssize(order) - done);
    std::sort(order.begin() + done, order.begin() + done + stage);
  }

  std::vector<Term> terms;
  const auto add = [&](Term term, bool stands_for_marks) {
    if (term.distance >= scene_.heaps.end - 1) return;
    if (stands_for_marks) marked_places_.push_back(std::ssize(terms));
    terms.push_back(term);
  };
  const auto add_splits = [&](std::span<const std::size_t> parts, bool are_marked) {
    for (const std::size_t i : parts) {
      for (const Heap removed : rules.leave_two) {
        add({scene_.rare[i].heap + removed, scene_.rare[i].value}, are_marked && removed == rules.leave_two.back());
      }
    }
  };
  add_splits(std::span(order).first(marked), true);
  marked_count_ = std::ssize(terms);
  for (const Heap removed : rules.leave_one) add({removed, 0}, rules.leave_two.empty());
  if (rules.leave_two.empty()) marked_count_ = std::ssize(terms);
  add_splits(std::span(order).subspan(marked), false);
  return terms;
}

void StretchTerms::copy_as_bytes(std::span<const Term> terms, const Ranges& sources) {
  const std::optional<Short> kept_bits = bits_to_keep(scene_, sources);
  if (!kept_bits) return;
  kept_bits_ = *kept_bits;
  bytes_.resize(scene_.heaps.size() + total_size(sources) + kOverread);
  std::uint8_t* next = bytes_.data();
  const auto copy = [&](Range heaps) {
    cut_to_bytes(scene_.held.at(heaps.first), heaps.size(), kept_bits_, next);
    return std::exchange(next, next + heaps.size());
  };
  copy(scene_.heaps);
  std::vector<const std::uint8_t*> copies;
  for (const Range& heaps : sources) copies.push_back(copy(heaps));
  for (const auto [distance, value] : terms) {
    const Heap source = scene_.heaps.first - distance;
    const auto range = std::ranges::upper_bound(sources, source, {}, &Range::end);
    byte_moves_.push_back({copies[range - sources.begin()] + (source - range->first), byte_of(value, kept_bits_)});
  }
}

bool StretchTerms::give(Heap heap, Short option) const {
  const Heap place = heap - scene_.heaps.first;
  return std::ranges::any_of(moves_, [&](const auto& move) { return (move.others[place] ^ move.value) == option; });
}

void StretchTerms::find_own(Range heaps, std::vector<Heap>& found) const {
  const Heap first = scene_.heaps.first;
  const Range places{heaps.first - first, heaps.end - first};
  bytes_.empty() ? find_own_values(moves_, scene_.held.at(first), places, found)
                 : find_own_bytes(byte_moves_, bytes_.data(), places, found);
}

void StretchTerms::mark(Heap first, std::span<const Short> values, OpenRow* rows) const {
  mark_moves(marked_, shifts_, first - scene_.heaps.first, values, rows);
}

void StretchTerms::strike(Heap first, std::vector<BlockOption>& lacking) const {
  bytes_.empty() ? strike_with<Short>(moves_, first, lacking) : strike_with<std::uint8_t>(byte_moves_, first, lacking);
}

template <class Lane>
void StretchTerms::strike_with(std::span<const MoveOf<Lane>> moves, Heap first,
                               std::vector<BlockOption>& lacking) const {
  constexpr Lane kNothing = WantedSlot<Lane>::kNothing;
  const auto wanted = [&](BlockOption option) -> Lane {
    if (!scene_.needs_rare_part(first + option.place, option.value)) return kNothing;
    return sizeof(Lane) == 1 ? byte_of(option.value, kept_bits_) : option.value;
  };
  thread_local std::vector<WantedSlot<Lane>> slots;
  thread_local std::vector<BlockOption> tried;
  slots.clear();
  tried.clear();
  std::array<Short, kRowHeaps> counts{};
  std::erase_if(lacking, [&](BlockOption option) {
    const Lane value = wanted(option);
    if (value == kNothing) return false;
    if (counts[option.place] == slots.size()) slots.emplace_back().values.fill(kNothing);
    slots[counts[option.place]++].values[option.place] = value;
    tried.push_back(option);
    return true;
  });
  if (slots.empty()) return;
  for (Heap done = marked_count_, count = 0; done < std::ssize(moves); done += count) {
    count = std::min(std::clamp<Heap>(done / 4, 64, 512), std::ssize(moves) - done);
    if (!strike_wanted(moves.subspan(done, count), first - scene_.heaps.first, slots)) return;
  }
  // A heap that has a value left has one in its first slot. All of its values then go back.
  std::ranges::copy_if(tried, std::back_inserter(lacking),
                       [&](BlockOption option) { return slots[0].values[option.place] != kNothing; });
}

}  // namespace grundy
