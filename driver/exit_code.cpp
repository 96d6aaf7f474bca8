#include "driver/exit_code.h"

#include <new>

#include "driver/standard_streams.h"
#include "kernels/sequence/settings.h"

namespace grundy {

ExitCode report_failure(const std::exception& error) {
  tell(dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what());
  if (dynamic_cast<const InputError*>(&error) != nullptr) return kBadInput;
  return dynamic_cast<const Interrupted*>(&error) != nullptr ? kStoppedEarly : kFailed;
}

}  // namespace grundy
