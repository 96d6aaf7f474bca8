#include "kernels/rules/rules.h"

#include <algorithm>

#include "kernels/rules/octal_rules.h"

namespace grundy {
namespace {

// Adds `count` more parts of at least `smallest`, with `rest` counters in all, in every way.
bool for_each_partition(Heap rest, Heap count, Heap smallest, Condition condition, std::vector<Heap>& parts,
                        const MoveVisitor& visit) {
  if (count == 0) {
    const bool all_equal = parts.size() > 1 && parts.front() == parts.back();
    return rest > 0 || (condition == Condition::kNotAllEqual && all_equal) || visit(parts);
  }
  if (condition == Condition::kAllEqual && rest % count != 0) return true;
  const Heap step = condition == Condition::kAllDifferent ? 1 : 0;
  const bool forced = count == 1 || condition == Condition::kAllEqual;
  const Heap largest = (rest - step * count * (count - 1) / 2) / count;
  for (Heap part = forced ? std::max(smallest, largest) : smallest; part <= largest; ++part) {
    parts.push_back(part);
    const bool go_on = for_each_partition(rest - part, count - 1, part + step, condition, parts, visit);
    parts.pop_back();
    if (!go_on) return false;
  }
  return true;
}

std::string_view folder_spelling(const char& symbol) {
  switch (symbol) {
    case ':':
    case ',':
      return "-";
    case '[':
      return "_rep_";
    case ']':
      return "";
    case '&':
      return "_digit";
    case '{':
      return "_parts";
    case '+':
      return "up";
    case ';':
    case '}':
      return "_";
    case '*':
      return "_any_";
    case '!':
      return "_different_";
    case '?':
      return "_unequal_";
    case '=':
      return "_equal_";
    default:
      return {&symbol, 1};
  }
}

// FNV-1a, 128 bits, in hexadecimal.
std::string hash_of(std::string_view text) {
  using Wide = unsigned __int128;
  Wide hash = Wide{0x6c62272e07bb0142} << 64 | 0x62b821756295c58d;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * (Wide{1} << 88 | 0x13b);
  std::string hex;
  for (int shift = 124; shift >= 0; shift -= 4) hex += "0123456789abcdef"[static_cast<int>(hash >> shift & 15)];
  return hex;
}

}  // namespace

Digit Rules::digit(Heap counters) const {
  if (!finite() && counters >= cycle_from) return cycle[(counters - cycle_from) % std::ssize(cycle)];
  const auto found = std::partition_point(removals.begin(), removals.end(),
                                          [&](const Removal& removal) { return removal.counters < counters; });
  return found != removals.end() && found->counters == counters ? found->digit : Digit{};
}

int Rules::most_parts() const {
  int most = 0;
  for (const Removal& removal : removals) most = std::max(most, removal.digit.most_parts());
  for (const Digit& repeated : cycle) most = std::max(most, repeated.most_parts());
  return most;
}

bool Rules::has_conditions() const {
  const auto conditional = [](const Digit& each) { return each.condition != Condition::kNone; };
  return smallest_split > 2 || std::ranges::any_of(removals, conditional, &Removal::digit) ||
         std::ranges::any_of(cycle, conditional);
}

std::optional<std::vector<Heap>> Rules::subtraction_set() const {
  if (!finite()) return std::nullopt;
  std::vector<Heap> members;
  for (const Removal& removal : removals) {
    if (removal.digit.part_counts != 3) return std::nullopt;
    members.push_back(removal.counters);
  }
  return members;
}

bool for_each_move(const Rules& rules, Heap heap, const MoveVisitor& visit) {
  std::vector<Heap> parts;
  const auto remove = [&](Heap counters, const Digit& digit) {
    const Heap rest = heap - counters;
    const Heap most = rest < rules.smallest_split ? 1 : digit.allows(kManyParts) ? rest : digit.most_parts();
    for (Heap count = 0; count <= most; ++count) {
      if (digit.allows(count) && !for_each_partition(rest, count, 1, digit.condition, parts, visit)) return false;
    }
    return true;
  };
  for (const Removal& removal : rules.removals) {
    if (removal.counters > heap) return true;
    if (!remove(removal.counters, removal.digit)) return false;
  }
  for (Heap counters = rules.cycle_from; !rules.finite() && counters <= heap; ++counters) {
    if (!remove(counters, rules.digit(counters))) return false;
  }
  return true;
}

std::optional<OctalRules> as_octal(const Game& game) {
  const Rules& rules = game.rules();
  OctalRules octal;
  octal.smallest_split = rules.smallest_split;
  octal.last_digit = rules.last_digit();
  if (!rules.finite()) {
    if (rules.cycle != std::vector{Digit{1}}) return std::nullopt;
    octal.leave_none_from = rules.cycle_from;
    octal.last_digit = rules.cycle_from - 1;
  }
  for (const auto& [counters, digit] : rules.removals) {
    if (digit.most_parts() > 2 || digit.condition == Condition::kAllEqual) return std::nullopt;
    if (digit.allows(0)) octal.leave_none.push_back(counters);
    if (digit.allows(1)) octal.leave_one.push_back(counters);
    if (!digit.allows(2)) continue;
    const bool unequal = digit.condition != Condition::kNone;
    if (!octal.leave_two.empty() && unequal != octal.unequal) return std::nullopt;
    octal.unequal = unequal;
    octal.leave_two.push_back(counters);
  }
  return octal;
}

std::string folder_name(const Game& game) {
  constexpr std::size_t kLongest = 100;
  std::string name;
  for (const char& symbol : game.name()) name += folder_spelling(symbol);
  if (name.size() <= kLongest) return name;
  return name.substr(0, 48) + "_x" + hash_of(game.name());
}

}  // namespace grundy
