#include "kernels/mex/simd_target.h"

#include <hwy/highway.h>

#include "grundy/errors.h"
#include "kernels/rules/scanner.h"

namespace grundy {
namespace {

std::string name_of(std::int64_t target) {
  if (target == HWY_SCALAR || target == HWY_EMU128) return "scalar";
  if (target == HWY_AVX3) return "avx512";
  return lower_case(hwy::TargetName(target));
}

// Taken before any target is disabled.
const std::vector<std::int64_t>& usable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

std::int64_t& chosen_target() {
  static std::int64_t target = usable_targets().front();
  return target;
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : usable_targets()) names.push_back(name_of(target));
  return names;
}

std::string simd_target() { return name_of(chosen_target()); }

void choose_simd_target(std::string_view name) {
  const std::string wanted = lower_case(std::string(name));
  std::string known;
  for (const std::int64_t target : usable_targets()) {
    if (wanted == "auto" || wanted == name_of(target) || wanted == lower_case(hwy::TargetName(target))) {
      chosen_target() = target;
      hwy::DisableTargets(target - 1);  // better targets have lower bits
      return;
    }
    known += ", " + name_of(target);
  }
  throw InputError("SIMD target \"" + std::string(name) + "\" is not available here; choose from auto" + known);
}

}  // namespace grundy
