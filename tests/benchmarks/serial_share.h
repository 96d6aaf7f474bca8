#pragma once

namespace grundy {

// Registers the benchmarks `serial_share` and `nodes`.
void add_serial_shares();

}  // namespace grundy
