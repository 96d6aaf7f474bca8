// Between the public types and the library's own.
#pragma once

#include "grundy/values.h"
#include "kernels/period/certificate.h"
#include "kernels/sequence/settings.h"
#include "kernels/sequence/statistics.h"

namespace grundy {

// These two throw InputError.
void require_heap(Heap heap);
Settings settings_of(const ComputeOptions& options);

Summary summary_of(const Game& game, const Statistics& statistics, const std::optional<Certificate>& proof);

}  // namespace grundy
