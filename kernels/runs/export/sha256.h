#pragma once

#include <string>

#include "kernels/runs/system/files.h"
#include "kernels/sequence/settings.h"

namespace grundy {

// 64 lower-case hex digits, of the file as it is on disk. Throws Error and Interrupted.
std::string sha256_of_file(const Path& path, const Settings& settings);

}  // namespace grundy
