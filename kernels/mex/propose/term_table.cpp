#include <algorithm>
#include <bit>
#include <tuple>

#include "kernels/mex/propose/byte_planes.h"

namespace grundy {

TermTable::TermTable(std::vector<Term> terms, int planes) {
  std::erase_if(terms, [&](const Term& term) { return term.index / 8 >= std::bit_ceil<unsigned>(planes); });

  // Within a plane group, indices follow a Gray code that ends at 0. So most permutations swap by one bit only, and
  // none is needed after index 0. Within an index the nearest terms come last, since their bytes were stored last.
  const auto order = [](const Term& term) {
    const int low = static_cast<int>(term.index % 8);
    return std::tuple(term.index / 8, -(low ^ (low >> 1) ^ (low >> 2)), -term.distance);
  };
  std::ranges::sort(terms, {}, order);

  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Value index = terms[i].index;
    const auto group = static_cast<std::uint32_t>(index_groups.size());
    if (i == 0 || terms[i - 1].index / 8 != index / 8) {
      plane_groups.push_back({group, group, static_cast<std::uint32_t>(i), static_cast<int>(index / 8)});
    }
    offsets.push_back(static_cast<std::int32_t>(-terms[i].distance));
    const bool same_planes_next = i + 1 < terms.size() && terms[i + 1].index / 8 == index / 8;
    if (same_planes_next && terms[i + 1].index == index) continue;
    index_groups.push_back(
        {static_cast<std::uint32_t>(i + 1), (index ^ (same_planes_next ? terms[i + 1].index : 0)) % 8});
    ++plane_groups.back().end_group;
  }
}

}  // namespace grundy
