// Reads the file of values of a data set, in any format that `publish` writes, or an array of NumPy's.
#pragma once

#include <vector>

#include "kernels/sequence/settings.h"
#include "workflow/system/files.h"

namespace grundy {

using TakeValues = std::function<void(std::span<const Value>)>;

// From heap 0 on, in pieces. Throws Error for a file that is not such, or has none.
void read_published_values(const Path& file, const TakeValues& take);

// Also throws MemoryError, past the settings' cap.
std::vector<Value> held_values(const Path& file, const Settings& settings);

}  // namespace grundy
