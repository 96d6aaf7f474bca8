#include "kernels/check/terms.h"

#include <numeric>
#include <utility>

namespace grundy {
namespace {

// Which low bits of a value stay in place when it is cut to a byte. The bit above them is dropped. Nothing if that
// could make two of the options equal.
std::optional<Short> bits_to_keep(const Scene& scene, const std::array<Ranges, 2>& sources) {
  const auto rare_from = [&](Heap heap) { return std::ranges::lower_bound(scene.rare, heap, {}, &RarePart::heap); };
  bool all_common = true;
  for (const Ranges& ranges : sources) {
    for (const Range& heaps : ranges) {
      if (heaps.first < 1) return std::nullopt;
      all_common &= rare_from(heaps.first) == rare_from(heaps.end);
    }
  }
  if (scene.largest < 256) return 255;

  // The other parts are all common, so the options are. Two common values never differ in one bit of the mask alone.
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
  std::array<Ranges, 2> sources;  // within the window, and not
  for (const Term& term : terms)
    sources[first - term.distance < scene.held.oldest() ? 1 : 0].push_back(
        {first - term.distance, end - term.distance});
  for (Ranges& ranges : sources) ranges = joined(std::move(ranges));
  far.hold(sources[1], scene.held, open);
  for (const auto [distance, value] : terms) {
    moves_.push_back(
        {first - distance < scene.held.oldest() ? far.at(first - distance) : scene.held.at(first - distance), value});
  }
  for (const Heap place : marked_places_) marked_.push_back(moves_[place]);
  copy_as_bytes(terms, sources, far);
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

void StretchTerms::copy_as_bytes(std::span<const Term> terms, const std::array<Ranges, 2>& sources,
                                 const FarHeaps& far) {
  const std::optional<Short> kept_bits = bits_to_keep(scene_, sources);
  if (!kept_bits) return;
  kept_bits_ = *kept_bits;
  const Range own = scene_.heaps;
  bytes_.resize(own.size() + total_size(sources[0]) + total_size(sources[1]) + kOverread);
  cut_to_bytes(scene_.held.at(own.first), own.size(), kept_bits_, bytes_.data());
  std::array<std::vector<const std::uint8_t*>, 2> copies;
  std::uint8_t* next = bytes_.data() + own.size();
  for (const int outside : {0, 1}) {
    for (const Range& heaps : sources[outside]) {
      cut_to_bytes(outside == 1 ? far.at(heaps.first) : scene_.held.at(heaps.first), heaps.size(), kept_bits_, next);
      copies[outside].push_back(std::exchange(next, next + heaps.size()));
    }
  }
  for (const auto [distance, value] : terms) {
    const Heap source = own.first - distance;
    const int outside = source < scene_.held.oldest() ? 1 : 0;
    const auto range = std::ranges::upper_bound(sources[outside], source, {}, &Range::end);
    byte_moves_.push_back(
        {copies[outside][range - sources[outside].begin()] + (source - range->first), byte_of(value, kept_bits_)});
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
