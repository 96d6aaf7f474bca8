// What the checker holds, in the forms that the engine's code takes.
#pragma once

#include "kernels/check/guide.h"
#include "kernels/mex/space/history_view.h"
#include "kernels/mex/space/mask.h"

namespace grundy {

// The code that the guide calls only reads through it.
inline HistoryView history_of(const Scene& scene) {
  return {const_cast<ShortValue*>(scene.held.at(0)), scene.held.prefix_end(), scene.held.window_first()};
}

// With no bits if the checker uses no sparse space.
inline Mask mask_of(const Scene& scene) {
  const Classes classes = scene.classes.value_or(Classes{});
  return {classes.mask, classes.phase};
}

}  // namespace grundy
