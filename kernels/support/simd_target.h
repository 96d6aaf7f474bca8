// Which of the compiled vector targets the kernels use. The choice holds for the whole process.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace grundy {

// The targets that this processor can run, best first, in lower case. The last is "scalar".
std::vector<std::string> simd_targets();

// The target in use: the best one, unless another was chosen.
std::string simd_target();

// Takes a name from simd_targets() in any letter case, or "auto". Throws InputError.
// No sequence may exist during the call: its tables are laid out for one vector width.
void choose_simd_target(std::string_view name);

}  // namespace grundy
